"""The command line: read arguments, call, print."""
