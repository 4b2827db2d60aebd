format: provise.protocol.v1
name: choice_slots
description: Any choice, as a magenta square in its own slot along the bottom.
shows: code
tasks: [mixed]
metrics: [accuracy, exact_match, exact_count]
order: 2
hints: {}
marks: {square: '#FF00FF'}
prompt: |
  Question: {{ question }}

  Answer by editing the {{ "first " if views | length > 1 else "" }}image.
  Think of its bottom 18% as {{ choices | length }} slots of equal width that span the image. From
  left to right they stand for:
  {% for choice in choices %}
  - slot {{ loop.index }}: {{ choice.text }}
  {% endfor %}
  Draw exactly one solid {{ marks.square }} square, narrower than a slot, in the middle of the slot
  of the right choice.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser:
  description: Which choice's slot along the bottom holds the `square`.
  steps:
  - id: options
    use: choices
    inputs: {question: question}
    params: {at_most: null, with_images: false, numbered_up_to: null}
  - id: scene
    use: align
    inputs: {source: source, drawn: drawn, question: question}
    params: {shows: anything, side: 448}
  - id: marks
    use: find_marks
    inputs: {scene: scene}
    params: {colour: $square}
  - id: patch
    use: find_patch
    inputs: {marks: marks}
    params: {thickness: 0.008, max_area: 0.3, min_solidity: 0.6}
  - id: choice
    use: slot_choice
    inputs: {patch: patch, options: options}
    params: {}
painter:
  use: slot_square
  params: {colour: $square}
frozen:
  components: {choices: 1, align: 2, find_marks: 2, find_patch: 2, slot_choice: 1}
  metrics: {accuracy: 1}
  digest: 3f9fa5d6f78bf0386761eb3fc9dc634d60b6e597198121ee3c4b2698c26e89f3
  checksum: 729ed81a0bf7d9ffdac40d4be38239e74213a7c6effed361e40ace3c8d56f0b9
