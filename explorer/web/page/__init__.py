"""A request in, and HTML out. Nothing here imports Shiny, so pages can be tested without it."""
