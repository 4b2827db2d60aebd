format: provise.protocol.v1
name: depth_circled
description: A grey depth map, read at the two points that the source circles and letters A and B.
shows: state
tasks:
- task
metrics: []
suits: nearest
hints: {}
marks: {}
prompt: 'Turn this image into its depth map, to answer: {{ question }}


  Use only shades of grey. The nearer a surface is to the camera, the brighter it is: white for the

  nearest and black for the farthest. Brightness must show distance alone, with no texture,

  lighting or shadow. Keep the framing, and keep every outline exactly where it is. Leave out any

  circles and letters that mark points, and add no text.

  '
parser:
  description: Which of the source's two circled points is brighter in a depth map.
  steps:
  - id: options
    use: choices
    inputs:
      question: question
    params:
      at_most: 2
      with_images: false
      numbered_up_to: null
  - id: letters
    use: option_letters
    inputs:
      question: question
    params: {}
  - id: points
    use: circled_points
    inputs:
      source: source
      letters: letters
    params:
      colour: '#FF0000'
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
  use: circled_nearness_map
  params: {}
frozen:
  components:
    choices: 1
    option_letters: 2
    circled_points: 2
    depth_map: 2
    nearest_point: 1
  metrics:
    accuracy: 1
  digest: 91c181ee01de9bb37ce7933fa8829c7f8797f0361d9e2f6be8c3c6042a817a94
  checksum: 930a5775bcbcaab309a0d85738b8386ef1470f69b0618a954035316b177eafac
