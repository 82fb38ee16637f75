# The limits on movement are left at their defaults.
settings:
  # biomefleet replaces a lost server itself, with a fresh world.
  restart-on-crash: false
