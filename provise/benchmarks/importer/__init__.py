"""Making a package from a benchmark as it was published."""
