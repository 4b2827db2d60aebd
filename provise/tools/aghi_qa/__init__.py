"""AGHI-QA: the quality of generated images of people."""
