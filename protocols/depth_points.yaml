name: depth_points
description: A grey depth map, read at a given point for each choice; the nearest or the farthest wins.
suits: depth
hints: {meaning: optional, coordinates: required, compare: optional}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Leave out any circles, boxes and letters that mark places.
parser: depth_extreme
painter: {use: depth_of_places}
