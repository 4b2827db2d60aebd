"""VTL: how a model uses the frame."""
