"""The long-running service: its queue, its HTTP API, and the client that finds it."""
