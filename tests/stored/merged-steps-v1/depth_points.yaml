format: provise.protocol.v1
name: depth_points
description: A grey depth map, read at a given point for each choice; the nearest or the farthest wins.
shows: state
tasks:
- task
metrics: []
hints:
  coordinates: required
  compare: optional
marks: {}
prompt: 'Question: {{ question }}


  Answer by editing the image, and not in words.

  {{ convention }}

  Leave out any circles, boxes and letters that mark places.

  '
parser:
  description: Which of any number of hinted points is nearest, or farthest, in a depth map.
  steps:
  - id: places
    use: option_places
    inputs:
      question: question
    params:
      hint: coordinates
  - id: wanted
    use: wanted_depth
    inputs:
      question: question
    params: {}
  - id: depth
    use: depth_map
    inputs:
      source: source
      drawn: drawn
    params: {}
  - id: choice
    use: depth_choice
    inputs:
      depth: depth
      places: places
      wanted: wanted
    params: {}
painter:
  use: depth_of_places
  params: {}
frozen:
  components:
    option_places: 1
    wanted_depth: 1
    depth_map: 2
    depth_choice: 1
  metrics:
    accuracy: 1
  digest: 46db05298633f567072698f9efec1d4f036f1164563ad4f387a465c41c620525
  checksum: 4d96241af6966f7b953fe6de778d3d44e56b64972bb457ef24354b163cc9ea2e
