description: The box of the one `box`, outlined or filled.
steps:
  - {id: scene, use: align, params: {side: 576}}
  - {id: marks, use: find_marks, params: {colour: $box}}
  - {id: patch, use: find_outline}
  - {id: box, use: patch_box}
