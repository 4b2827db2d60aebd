"""The frozen protocols of the paper's authors, run by their rules or read by our parsers.

The rules are kept with their weaknesses, so that a score can stand beside the published ones. That
is why the builder uses none of the components and metrics here, whose names start with `paper_`.
"""
