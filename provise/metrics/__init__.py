"""Scoring a prediction against the truth."""
