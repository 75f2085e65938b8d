"""What to draw, as plain data, with one drawer for the live page and one for matplotlib."""
