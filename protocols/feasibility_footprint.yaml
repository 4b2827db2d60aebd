name: feasibility_footprint
description: A piece's footprint at true scale, which fits if it stays inside the space.
hints: {space: required}
marks: {footprint: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image. Try the piece in the free space: draw its footprint there as one
  solid {{ marks.footprint }} shape, placed as well as the question allows. Keep the piece's true
  size and shape, and never shrink or trim it. If it does not fit, let the shape reach over the edge
  of the space.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: footprint_inside
painter: {use: footprint, params: {colour: $footprint}}
