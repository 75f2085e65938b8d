"""Distributions and what is computed from them: no Shiny and no drawing."""
