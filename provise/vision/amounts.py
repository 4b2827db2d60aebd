"""The few amounts in which the rules for reading a drawing are stated.

A rule has a threshold of its own only where none of these serves it. To see what a change to one
breaks, use `python -m tests.fit.compare`.
"""

# Shares of a whole.
TRACE = 0.03  # What rounding, blur and compression account for.
LITTLE = 0.1  # What specks, overshoots and the remains of a label take up.
MINOR = 0.3  # A smaller part does not decide what the whole is.
MOST = 0.85  # What a freehand shape keeps of the exact one, in spite of breaks and wobbles.
MUCH, NEARLY_ALL = 1 - MINOR, 1 - TRACE
LARGER = 1.5  # The ratio of two sizes that nobody would take for one.

# Lengths, as shares of the image's side.
JITTER = 0.006  # How far re-rendering moves an edge.
THIN = 2 * JITTER  # Anything thinner is a line.
BOLD = 0.03  # The width of a bold line, and of the dot that prompts ask for.
SHORT = 0.1  # A letter, an arrowhead's barb and a gap in a line are no longer.

# Pixels, at the size at which drawings are read.
HAIRLINE = 3
NEAR = 4  # The reach of a mark's soft edge or outline.
SMALLEST_SHAPE = 2 * NEAR  # Across. Anything smaller is all edge.
SPECK = 6  # An area.

MOST_PARTS = 80  # Bounds the work on a noisy image, where each part is tried against the others.
