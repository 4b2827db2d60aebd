format: provise.protocol.v1
name: instance_marker_count.paper
description: A prompt of tiny, read by their rules.
shows: state
tasks: [counting]
metrics: []
hints: {question: optional}
marks: {marker: '#00FF00', zero: '#FF00FF'}
prompt: 'Draw this: {{ hints.question | default(question) }}'
parser:
  description: ''
  steps:
  - id: image
    use: paper_resized
    inputs: {drawn: drawn, source: source}
    params: {}
  - id: green
    use: paper_hsv_mask
    inputs: {image: image}
    params:
      lower: [35, 80, 80]
      upper: [90, 255, 255]
  - id: scenery
    use: paper_hsv_mask
    inputs: {image: source}
    params:
      lower: [35, 80, 80]
      upper: [90, 255, 255]
  - id: guard
    use: paper_morphology
    inputs: {mask: scenery}
    params: {kernel_size: 7, iterations: 1, shape: square, operation: dilate}
  - id: new
    use: paper_subtract
    inputs: {mask: green, other: guard}
    params: {}
  - id: opened
    use: paper_morphology
    inputs: {mask: new}
    params: {kernel_size: 3, iterations: 1, shape: square, operation: open}
  - id: mask
    use: paper_morphology
    inputs: {mask: opened}
    params: {kernel_size: 3, iterations: 1, shape: square, operation: close}
  - id: blobs
    use: paper_blobs
    inputs: {mask: mask}
    params: {connectivity: 8}
  - id: stars
    use: paper_filtered
    inputs: {blobs: blobs}
    params: {min_area: 30, max_area: null, min_fill_ratio: 0.2, min_compactness: 0.4}
  - id: count
    use: paper_count
    inputs: {blobs: stars}
    params: {min_relative_area: 0.25, max_relative_area: 3.0}
painter:
  use: stars
  params: {colour: $marker, zero: $zero}
paper:
  format: provise.paper.v1
  reading: paper
  artifact: tiny
  sha256: 0daaa4a913c01b62e0aa97999950c2db88d898bb11b1c0506c41c7cd6187ea80
  name: counting
  reader: instance_marker_count
  template: 'Draw this: {question}'
  settings: {}
  metric: exact_count
  metric_config: {}
  formal_evaluation: true
  task_field: null
  task_value: null
frozen:
  components: {paper_resized: 1, paper_hsv_mask: 1, paper_morphology: 1, paper_subtract: 1, paper_blobs: 1,
    paper_filtered: 1, paper_count: 1}
  metrics: {exact_count: 1}
  digest: b03936f7114b877c3fe45c4f90d8c7ddf9121650886d0a658fd694c71538fd0b
  checksum: 99e598c699145325bdc6c4f90747d3a386c52110297de66022ba6919e7b53bfb
