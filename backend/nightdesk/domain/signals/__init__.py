"""Events that count for an item. Runs record them, so this package imports nothing of runs or health."""
