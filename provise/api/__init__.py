"""The command line's verbs, as functions. Bad input raises `InputError`."""
