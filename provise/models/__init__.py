"""Calls to generators."""
