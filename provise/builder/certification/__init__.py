"""Measuring how well a protocol is read, with painted answers and no model."""
