description: The centre of the one `dot`.
steps:
  - {id: scene, use: align}
  - {id: marks, use: find_marks, params: {colour: $dot}}
  - {id: patch, use: find_patch, params: {thickness: 0.005, max_area: 0.08}}
  - {id: point, use: patch_centre}
