# The format of 1.20.1. Later versions upgrade it as they start.
_version: 30
spawn:
  # Bots start 250 blocks away, so generating the spawn area would only delay them.
  keep-spawn-loaded: false
