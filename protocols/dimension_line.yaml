name: dimension_line
description: A magenta dimension line with its length written beside it, read by OCR.
suits: length
order: 20
metrics: [qspatial_ratio, smape, mra, numeric_relative_error, numeric_absolute_error]
marks: {line: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Give the line a short tick at each end. Write your estimate of the distance in the real world, in
  mm, cm, m, inches or feet: the question's own unit, if it names one. Write no range.
parser:
  steps:
    - {id: ocr, use: length_ocr}
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $line}}
    - {id: line, use: find_segment}
    - {id: length, use: written_length}
painter: {use: dimension_line, params: {colour: $line}}
