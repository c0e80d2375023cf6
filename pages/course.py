"""The page /course."""
