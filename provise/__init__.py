"""Evaluate the spatial ability of image generators."""
