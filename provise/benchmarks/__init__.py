"""Samples in: packages on disk, and the built-in synthetic benchmark."""
