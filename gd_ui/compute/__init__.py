"""Runs for a whole class on one server: sweeps, limits on work, and caches."""
