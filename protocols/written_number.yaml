name: written_number
description: A number with any unit, written on a label with a magenta frame, and read by OCR.
shows: code
metrics: [exact_count, accuracy, exact_match, qspatial_ratio, smape, mra, numeric_relative_error, numeric_absolute_error]
marks: {frame: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image.
  {{ convention }}
parser:
  steps:
    - {id: ocr, use: text_ocr}
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $frame}}
    - {id: patch, use: find_outline}
    - {id: number, use: written_number}
painter: {use: number_label, params: {colour: $frame}}
