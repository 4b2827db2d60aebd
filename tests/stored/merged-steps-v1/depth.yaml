format: provise.protocol.v1
name: depth
description: A grey depth map, read at two given points; the brighter is nearer.
shows: state
tasks:
- task
metrics: []
hints:
  coordinates: required
marks: {}
prompt: 'Turn this image into its depth map, to answer: {{ question }}


  Use only shades of grey. The nearer a surface is to the camera, the brighter it is: white for the

  nearest and black for the farthest. Brightness must show distance alone, with no texture,

  lighting or shadow. Keep the framing, and keep every outline exactly where it is. Leave out any

  circles and letters that mark points, and add no text.

  '
parser:
  description: Which of two hinted points is brighter in a depth map.
  steps:
  - id: options
    use: choices
    inputs:
      question: question
    params:
      at_most: 2
      with_images: false
      numbered_up_to: null
  - id: points
    use: hinted_points
    inputs:
      question: question
    params:
      at_least: 2
      at_most: 2
      hint: coordinates
  - id: depth
    use: depth_map
    inputs:
      source: source
      drawn: drawn
    params: {}
  - id: nearer
    use: nearest_point
    inputs:
      depth: depth
      points: points
      options: options
    params: {}
painter:
  use: nearness_map
  params: {}
frozen:
  components:
    choices: 1
    hinted_points: 1
    depth_map: 2
    nearest_point: 1
  metrics:
    accuracy: 1
  digest: 33f71d076a59725db29913a7db475ad961ecbb1b68893880d103027b14d3ffe6
  checksum: 8325051420fb9eb0060ae26bf439a7266664fdb854dee798068a7a694e3071e4
