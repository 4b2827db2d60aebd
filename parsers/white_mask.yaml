description: A white region on black.
steps:
  - {id: mask, use: white_region}
