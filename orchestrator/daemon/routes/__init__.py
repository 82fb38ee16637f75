"""The HTTP API. Each module holds a `routes` table, and `daemon/app.py` lists them."""
