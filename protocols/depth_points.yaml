name: depth_points
description: A grey depth map, read at a given point for each choice; the nearest or the farthest wins.
suits: depth
order: 50
hints: {meaning: optional, coordinates: required, compare: optional}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Leave out any circles, boxes and letters that mark places.
parser:
  steps:
    - {id: places, use: option_places, params: {hint: coordinates}}
    - {id: wanted, use: wanted_depth}
    - {id: depth, use: depth_map}
    - {id: choice, use: depth_choice}
painter: {use: nearness_map, params: {as_asked: true}}
