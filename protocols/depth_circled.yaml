name: depth_circled
description: A grey depth map, read at the two points that the source circles and letters A and B.
tasks: [depth]
suits: nearest
order: 70
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Brightness must show distance alone: white for the nearest, and black for the farthest.
  Leave out any circles and letters that mark points.
parser:
  steps:
    - {id: options, use: choices, params: {at_most: 2}}
    - {id: letters, use: option_letters}
    - {id: points, use: circled_points, params: {colour: "#FF0000"}}
    - {id: wanted, use: wanted_depth, params: {always_nearest: true}}
    - {id: depth, use: depth_map}
    - {id: nearer, use: depth_choice, inputs: {places: points}}
painter: {use: nearness_map, params: {rings: "#FF0000"}}
