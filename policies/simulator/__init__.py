"""Bots without a game: straight lines over a map, at the travel model's speed."""
