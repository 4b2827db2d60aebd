name: depth_boxes
description: A grey depth map, read in each choice's known box; the nearest or the farthest wins.
suits: depth
order: 60
hints: {meaning: optional, option_places: required, compare: optional}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Leave out any circles, boxes and letters that mark places.
parser:
  steps:
    - {id: places, use: option_places, params: {hint: option_places}}
    - {id: wanted, use: wanted_depth}
    - {id: depth, use: depth_map}
    - {id: choice, use: depth_choice}
painter: {use: nearness_map, params: {points: option_places, as_asked: true}}
