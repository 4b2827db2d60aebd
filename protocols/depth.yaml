name: depth
description: A grey depth map, read at two given points; the brighter is nearer.
suits: nearest
tasks: [depth]
hints: {coordinates: required}
prompt: |
  Turn this image into its depth map, to answer: {{ question }}

  Use only shades of grey. The nearer a surface is to the camera, the brighter it is: white for the
  nearest and black for the farthest. Brightness must show distance alone, with no texture,
  lighting or shadow. Keep the framing, and keep every outline exactly where it is. Leave out any
  circles and letters that mark points, and add no text.
parser: nearer_point
painter: {use: nearness_map}
