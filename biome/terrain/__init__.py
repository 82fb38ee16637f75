"""Sources of blocks: generated from a seed, flat, or read from a saved world."""
