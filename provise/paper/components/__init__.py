"""The steps of the authors' readers. Sizes are in the source's pixels, and hue is in 0–179."""
