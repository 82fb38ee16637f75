"""A bot that takes orders in plain words. `agent.py` has the loop."""
