format: provise.protocol.v1
name: relation_sides
description: As relation_choice, for choices that also offer blocking, or outside beside a side.
shows: state
tasks:
- task
metrics: []
suits: place_in_picture
hints: {}
marks:
  subject: '#FF00FF'
  object: '#00FFFF'
prompt: 'Question: {{ question }}

  {% for choice in choices %}

  - {{ choice.text }}

  {% endfor %}


  Answer by editing the image, and not in words.

  {{ convention }}

  Move nothing, and add no text.

  '
parser:
  description: ''
  steps:
  - id: claims
    use: option_layouts
    inputs:
      question: question
    params: {}
  - id: scene
    use: align
    inputs:
      source: source
      drawn: drawn
      question: question
    params:
      shows: source
      side: 576
  - id: subject_marks
    use: find_marks
    inputs:
      scene: scene
    params:
      colour: $subject
  - id: first
    use: find_outline
    inputs:
      marks: subject_marks
    params: {}
  - id: object_marks
    use: find_marks
    inputs:
      scene: scene
    params:
      colour: $object
  - id: second
    use: find_outline
    inputs:
      marks: object_marks
    params: {}
  - id: choice
    use: layout_choice
    inputs:
      first: first
      second: second
      claims: claims
    params: {}
painter:
  use: boxes_in_layout
  params:
    first: $subject
    second: $object
frozen:
  components:
    option_layouts: 1
    align: 2
    find_marks: 2
    find_outline: 2
    layout_choice: 1
  metrics:
    accuracy: 1
  digest: ceebc5f27a82fb0529b1dc05eb86eb4950a78c4ccb80927221cf3050555ba81b
  checksum: ad116ccc289141ef8006bcbb4b0b22e875984657027554ad5551ccdaeb13bfe2
