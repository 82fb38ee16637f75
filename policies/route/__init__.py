"""Orienteering: a tour is searched on a coarse chart, and each leg is refined cell by cell."""
