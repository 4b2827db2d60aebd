name: grounding
description: One cyan dot on the target.
tasks: [grounding]
metrics: [point_in_mask]
marks: {dot: "#00FFFF"}
prompt: |
  Request: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Put its centre well inside the object or place. Add no text.
parser:
  steps:
    - {id: scene, use: align}
    - {id: marks, use: find_marks, params: {colour: $dot}}
    - {id: patch, use: find_patch, params: {thickness: 0.005, max_area: 0.08}}
    - {id: point, use: patch_centre}
painter: {use: dots, params: {colour: $dot}}
