name: points
description: A cyan dot on each of the places that are asked for.
metrics: [point_distance]
suits: several_points
order: 10
marks: {dot: "#00FFFF"}
prompt: |
  Request: {{ question }}

  Answer by editing the image, and not with coordinates.
  {{ convention }}
  Use round dots of one size, about 3% of the image's width across: one if there is one place, and
  several if there are several. Add no text.
parser:
  steps:
    - {id: scene, use: align}
    - {id: marks, use: find_marks, params: {colour: $dot}}
    - {id: markers, use: find_markers}
    - {id: points, use: marker_points}
painter: {use: dots, params: {colour: $dot}}
