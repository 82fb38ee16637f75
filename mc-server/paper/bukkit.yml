settings:
  allow-end: false
  connection-throttle: -1
ticks-per:
  # The world is thrown away, so a pause to save it would be lag for nothing.
  autosave: -1
