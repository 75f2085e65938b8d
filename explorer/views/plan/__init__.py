"""Plan: how large a study it takes."""
