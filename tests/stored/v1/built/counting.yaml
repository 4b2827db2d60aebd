format: provise.protocol.v1
name: counting
description: A green star on each instance, or a magenta ring for none.
shows: state
tasks: [counting]
metrics: []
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
  mode: reuse
  rationale: 'counting: the default for a task of this name.'
  generation: generation untested
  components: {align: 1, find_marks: 1, find_markers: 1, count_markers: 1}
  metrics: {exact_count: 1}
  certificate:
    format: provise.certificate.v1
    protocol: counting
    digest: f3099321a8dc1e6b4db8936f65333e201dee81f19429e8770ce575cb00958c0d
    passed: true
    failures: []
    read_rate: 1.0
    read_rate_interval: [0.7847, 1.0]
    false_answer_rate: 0.0
    false_answer_rate_interval: [0.0, 0.3543]
    misread: 0
    errors: 0
    read_by_condition:
      clean:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      resized:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      stretched:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      bars:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      cropped:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      zoomed:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      redrawn:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      colour_drift:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      blur:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      noise:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      compressed:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      off_shade:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      no_outline:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      combined:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
    false_answers_by_condition:
      unchanged:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
      unchanged_resized:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
      unchanged_compressed:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
      unchanged_tinted:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
      unchanged_redrawn:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
      blank:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
      unrelated:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
    metrics:
    - name: exact_count
      settings: {}
      drawings: 1
      right_full_rate: 1.0
      right_mean_score: 1.0
      wrong_full_rate: 0.0
      wrong_mean_score: 0.0
      farthest_full_rate: 0.0
      passed: true
    limits: {min_read_rate: 0.97, max_false_answer_rate: 0.02, full_marks: 0.9, min_right_full_rate: 0.9,
      max_farthest_full_rate: 0.1}
    questions: 1
    samples: 1
    seed: 0
  digest: f3099321a8dc1e6b4db8936f65333e201dee81f19429e8770ce575cb00958c0d
  checksum: 5f8f2a4ba60eb9c842dac4fd93f81c447f8872e7c93ead5c4f325b016155cb0f
