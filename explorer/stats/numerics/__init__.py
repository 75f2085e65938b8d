"""Searches, integrals and special functions. They know nothing of distributions."""
