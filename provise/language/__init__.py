"""English: what a question asks, and what its choices, units and directions mean."""
