"""The verification tools: GenSpace, AGHI-QA and VTL, and their agreement with people."""
