"""The checks that a protocol must pass before it is frozen."""
