"""The inverse of the parsers: drawing a given answer by a protocol's convention."""
