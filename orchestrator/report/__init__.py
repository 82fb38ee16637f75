"""Scores with their uncertainty, from run folders to tables and pages."""
