"""The mathematics of Descent Lab."""
