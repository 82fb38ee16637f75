"""Policies that play from trained weights, and how they learn them."""
