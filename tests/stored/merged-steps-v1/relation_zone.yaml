format: provise.protocol.v1
name: relation_zone
description: The area that a claim puts a thing in, and a dot where it is; true if the dot is inside.
shows: state
tasks:
- task
metrics: []
hints:
  caption: optional
marks:
  zone: '#FF00FF'
  dot: '#00FFFF'
prompt: 'Question: {{ question }}


  Answer by editing the image, and not in words.

  {{ convention }}

  Move nothing, and add no text.

  '
parser:
  description: Whether the `dot` lies in the `zone` that a worded claim puts it in.
  steps:
  - id: claim
    use: worded_claim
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
  - id: zone_marks
    use: find_marks
    inputs:
      scene: scene
    params:
      colour: $zone
  - id: zone
    use: find_outline
    inputs:
      marks: zone_marks
    params: {}
  - id: marks
    use: find_marks
    inputs:
      scene: scene
    params:
      colour: $dot
  - id: patch
    use: find_patch
    inputs:
      marks: marks
    params:
      thickness: 0.005
      max_area: 0.08
      min_solidity: 0.6
  - id: verdict
    use: claim_holds
    inputs:
      patch: patch
      zone: zone
      claim: claim
    params: {}
painter:
  use: zone_and_dot
  params:
    zone: $zone
    dot: $dot
frozen:
  components:
    worded_claim: 1
    align: 2
    find_marks: 2
    find_outline: 2
    find_patch: 2
    claim_holds: 1
  metrics:
    accuracy: 1
  digest: 9938515624eab77dbe9696fb4ff63d9c9c2a07dd4cd2220e0ea2e4b5b87585fe
  checksum: 30274e698d1cee2ab70d231a550c945e8f2fd7d898f860179d2e4339b5be3902
