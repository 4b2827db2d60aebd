"""How well the scores in a table agree with human ratings."""
