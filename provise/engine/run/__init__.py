"""A whole run: assembling, executing, resuming, splitting and rescoring it."""
