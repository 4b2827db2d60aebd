"""What to ask a generator to draw, and how to read it."""
