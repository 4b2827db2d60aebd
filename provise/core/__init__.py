"""Types, errors, the registry and hashing: what every other layer shares."""
