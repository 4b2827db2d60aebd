name: depth
description: A grey depth map, read at two given points; the brighter is nearer.
suits: nearest
tasks: [depth]
hints: {coordinates: required}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Brightness must show distance alone: white for the nearest, and black for the farthest.
  Leave out any circles and letters that mark points.
parser:
  steps:
    - {id: options, use: choices, params: {at_most: 2}}
    - {id: points, use: hinted_points, params: {hint: coordinates, at_least: 2, at_most: 2}}
    - {id: wanted, use: wanted_depth, params: {always_nearest: true}}
    - {id: depth, use: depth_map}
    - {id: nearer, use: depth_choice, inputs: {places: points}}
painter: {use: nearness_map}
