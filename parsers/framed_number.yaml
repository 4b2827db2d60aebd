description: The number, and any unit, that is written inside the `frame`.
steps:
  - {id: ocr, use: text_ocr}
  - {id: scene, use: align, params: {side: 576}}
  - {id: marks, use: find_marks, params: {colour: $frame}}
  - {id: patch, use: find_outline}
  - {id: number, use: written_number}
