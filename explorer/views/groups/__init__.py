"""The views of two groups."""
