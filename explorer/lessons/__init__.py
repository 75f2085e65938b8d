"""Guided lessons: plain TOML files, checked against the live scenario."""
