"""People check the parser: the page on which they label drawings, and the audit of a run."""
