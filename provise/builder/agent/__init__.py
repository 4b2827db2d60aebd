"""Building a protocol with a language model."""
