"""What a score is set against: the controls, the local specialist and the floors."""
