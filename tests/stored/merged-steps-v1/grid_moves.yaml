format: provise.protocol.v1
name: grid_moves
description: A magenta route through a grid from a cyan dot, read as the choice that lists its moves.
shows: state
tasks:
- task
metrics: []
suits: way_through_grid
hints:
  cell: optional
marks:
  path: '#FF00FF'
  start: '#00FFFF'
prompt: 'Question: {{ question }}


  Answer by editing the image, and not in words.

  {{ convention }}

  Add no text.

  '
parser:
  description: The choice whose moves the `path` makes, from the `start` dot.
  steps:
  - id: options
    use: move_options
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
  - id: start_marks
    use: find_marks
    inputs:
      scene: scene
    params:
      colour: $start
  - id: start
    use: find_patch
    inputs:
      marks: start_marks
    params:
      thickness: 0.008
      max_area: 0.1
      min_solidity: 0.6
  - id: marks
    use: find_marks
    inputs:
      scene: scene
    params:
      colour: $path
  - id: line
    use: follow_from_mark
    inputs:
      marks: marks
      start: start
    params: {}
  - id: choice
    use: moves_choice
    inputs:
      line: line
      options: options
    params: {}
painter:
  use: grid_route
  params:
    colour: $path
    start: $start
frozen:
  components:
    move_options: 1
    align: 2
    find_marks: 2
    find_patch: 2
    follow_from_mark: 1
    moves_choice: 1
  metrics:
    accuracy: 1
  digest: af8b15b802e4796080d3a7712f1ec6d3de06601e9dba2c790100882a3d92dfae
  checksum: 87090322a21de105eebfcdfa322d941866dcfcd56344656ea180450ce0e53e31
