"""What all verification tools share: their interface, inputs, figures and agreement with people."""
