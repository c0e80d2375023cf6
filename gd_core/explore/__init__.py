"""Tools built on descent: a first look at a loss, its basins, remedies for a bad run, and round numbers."""
