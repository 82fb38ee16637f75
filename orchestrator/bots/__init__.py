"""Bots as the orchestrator holds them: alone, in an episode, or in a crew."""
