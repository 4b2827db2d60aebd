"""The static report on finished runs."""
