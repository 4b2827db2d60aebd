format: provise.protocol.v1
name: counting
description: A green star on each instance, or a magenta ring for none.
shows: state
tasks: [counting]
metrics: [exact_count, accuracy, exact_match, smape, mra, numeric_relative_error, numeric_absolute_error,
  qspatial_ratio]
hints: {}
marks: {marker: '#00FF00', zero: '#FF00FF'}
prompt: |
  Question: {{ question }}

  Answer by editing the image. Put one small, solid {{ marks.marker }} five-pointed star on the
  centre of each thing that the question counts: exactly one star for each, all of one size, and
  none touching another. If there is no such thing, draw no star, and draw one large
  {{ marks.zero }} ring in the middle of the image instead.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser:
  description: How many `marker` shapes were drawn, or 0 for a large `zero` mark.
  steps:
  - id: scene
    use: align
    inputs: {source: source, drawn: drawn, question: question}
    params: {shows: source, side: 448}
  - id: marks
    use: find_marks
    inputs: {scene: scene}
    params: {colour: $marker}
  - id: markers
    use: find_markers
    inputs: {marks: marks}
    params: {min_radius: 0.0}
  - id: zero_marks
    use: find_marks
    inputs: {scene: scene}
    params: {colour: $zero}
  - id: zero
    use: find_markers
    inputs: {marks: zero_marks}
    params: {min_radius: 0.03}
  - id: count
    use: count_markers
    inputs: {markers: markers, zero: zero}
    params: {}
painter:
  use: stars
  params: {colour: $marker, zero: $zero}
frozen:
  components: {align: 1, find_marks: 1, find_markers: 1, count_markers: 1}
  metrics: {exact_count: 1}
  digest: f3099321a8dc1e6b4db8936f65333e201dee81f19429e8770ce575cb00958c0d
  checksum: 4570173581691c09e061224b493b67179bfdc732e6fe3d9b09c06b5bb289fdd9
