# The format of 1.20.1. Later versions upgrade it as they start.
_version: 28
chunk-system:
  worker-threads: ${chunk_workers}
timings:
  enabled: false
