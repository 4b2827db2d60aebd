name: dimension_line
description: A magenta dimension line with its length written beside it, read by OCR.
suits: length
metrics: [qspatial_ratio, smape, mra, numeric_relative_error, numeric_absolute_error]
marks: {line: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image. Draw exactly one straight {{ marks.line }} dimension line, about 1%
  of the image's width thick, across the distance that is asked for, with a short tick at each end.
  Beside its middle, write your estimate of that distance in the real world: one decimal number and
  its unit (mm, cm, m, inches or feet; the question's own, if it names one). Write it level, in large
  black type on a plain white label. Write no range, no second number and no other text.
  Keep the framing and everything else in the image exactly as it is.
parser: written_length
painter: {use: dimension_line, params: {colour: $line}}
