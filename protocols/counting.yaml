name: counting
description: A green star on each instance, or a magenta ring for none.
suits: how_many
order: 10
tasks: [counting]
metrics: [exact_count, accuracy, exact_match, smape, mra, numeric_relative_error, numeric_absolute_error, qspatial_ratio]
marks: {marker: "#00FF00", zero: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Use five-pointed stars. Where things overlap or lie inside each other, put each star on a part
  that belongs to that thing alone. Add no text.
parser: marker_count
painter: {use: stars, params: {colour: $marker, zero: $zero}}
