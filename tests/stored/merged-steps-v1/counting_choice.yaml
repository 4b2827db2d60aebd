format: provise.protocol.v1
name: counting_choice
description: A green star on each instance, read as the choice that allows that count.
shows: state
tasks:
- task
metrics: []
suits: how_many
hints: {}
marks:
  marker: '#00FF00'
  zero: '#FF00FF'
prompt: 'Question: {{ question }}


  Answer by editing the image, and not in words.

  {{ convention }}

  Add no text.

  '
parser:
  description: The choice that allows as many `marker` shapes as were drawn, or 0 for a large `zero` mark.
  steps:
  - id: options
    use: count_options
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
      side: 448
  - id: marks
    use: find_marks
    inputs:
      scene: scene
    params:
      colour: $marker
  - id: markers
    use: find_markers
    inputs:
      marks: marks
    params:
      min_radius: 0.0
  - id: zero_marks
    use: find_marks
    inputs:
      scene: scene
    params:
      colour: $zero
  - id: zero
    use: find_markers
    inputs:
      marks: zero_marks
    params:
      min_radius: 0.03
  - id: count
    use: count_markers
    inputs:
      markers: markers
      zero: zero
    params: {}
  - id: choice
    use: count_choice
    inputs:
      count: count
      options: options
    params: {}
painter:
  use: stars_for_choice
  params:
    colour: $marker
    zero: $zero
frozen:
  components:
    count_options: 1
    align: 2
    find_marks: 2
    find_markers: 2
    count_markers: 1
    count_choice: 1
  metrics:
    accuracy: 1
  digest: f10370aaa141de5a7764f9181d66404e0cb5cc23b1fdf4a64f690b346541b83a
  checksum: 99448437a7b03e92b56a11f5ba385da68240d422ee3a856925d9c9b1f1261d30
