"""What a protocol must pass before it is frozen."""
