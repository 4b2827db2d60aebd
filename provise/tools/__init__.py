"""The verification tools. Each folder is one whole, and registers itself as a plug-in would."""
