"""Rewording a prompt until generators draw it readably."""
