"""More than one attempt at a sample: rounds, votes and the planner."""
