description: The length that is written beside the `line`.
steps:
  - {id: ocr, use: length_ocr}
  - {id: scene, use: align, params: {side: 576}}
  - {id: marks, use: find_marks, params: {colour: $line}}
  - {id: line, use: find_segment}
  - {id: length, use: written_length}
