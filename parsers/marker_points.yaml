description: The centre of every `dot`.
steps:
  - {id: scene, use: align}
  - {id: marks, use: find_marks, params: {colour: $dot}}
  - {id: markers, use: find_markers}
  - {id: points, use: marker_points}
