"""Pure functions on pixels and geometry."""
