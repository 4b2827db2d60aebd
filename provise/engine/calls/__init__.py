"""Calling models: the cache, the budget, retries and the judge."""
