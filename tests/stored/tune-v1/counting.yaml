format: provise.protocol.v1
name: counting
description: A green star on each instance, or a magenta ring for none.
shows: state
tasks: [counting]
metrics: []
hints: {}
marks: {marker: '#00FF00', zero: '#FF00FF'}
prompt: |-
  Question: {{ question }}

  Answer by editing the image. Put one small, solid {{ marks.marker }} five-pointed star on the
  centre of each thing that the question counts: exactly one star for each, all of one size, and
  none touching another. If there is no such thing, draw no star, and draw one large
  {{ marks.zero }} ring in the middle of the image instead.
  Keep the framing and everything else in the image exactly as it is. Add no text.
  Draw boldly.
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
  mode: build
  rationale: Reworded by tuning.
  generation: tried with openai:gpt-image-picky
  components: {align: 2, find_marks: 2, find_markers: 2, count_markers: 1}
  metrics: {exact_count: 1}
  certificate:
    format: provise.certificate.v1
    protocol: counting
    digest: 68496fef4fb35f6490129e500ecea22d1bbbf671f458253fa46b5d0ce657af5e
    passed: true
    failures: []
    prompt_check: followed
    read_rate: 1.0
    read_rate_interval: [0.8157, 1.0]
    false_answer_rate: 0.0
    false_answer_rate_interval: [0.0, 0.2775]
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
      new_scenery:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      redrawn_throughout:
        count: 1
        trials: 1
        rate: 1.0
        rate_interval: [0.2065, 1.0]
      labelled:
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
      unmarked_new_scenery:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
      unmarked_redrawn_throughout:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
      other_scene:
        count: 0
        trials: 1
        rate: 0.0
        rate_interval: [0.0, 0.7935]
    metrics:
    - name: exact_count
      settings: {tolerance: 0.0}
      drawings: 1
      right_full_rate: 1.0
      right_mean_score: 1.0
      wrong_full_rate: 0.0
      wrong_mean_score: 0.0
      farthest_full_rate: 0.0
      passed: true
    limits: {min_read_rate: 0.97, max_false_answer_rate: 0.02, full_marks: 0.9, min_right_full_rate: 0.9,
      max_farthest_full_rate: 0.1}
    questions: 4
    samples: 1
    seed: 0
    following:
      model: openai:agent
      passed: true
      failures: []
      drawings: 6
      read_back: 6
      note: null
  tuning:
    improved: true
    readable_before: 0.0
    readable_before_interval: [0.0, 65.761977249]
    readable_after: 100.0
    readable_after_interval: [34.238022751, 100.0]
    models:
      openai:gpt-image-picky:
        readable_before: 0.0
        readable_before_interval: [0.0, 65.761977249]
        readable_after: 100.0
        readable_after_interval: [34.238022751, 100.0]
        control: false
    tuning_before: 0.0
    tuning_after: 100.0
    samples: 2
    fresh_samples: 2
    agent: openai:agent
  digest: 68496fef4fb35f6490129e500ecea22d1bbbf671f458253fa46b5d0ce657af5e
  checksum: 4f10ae2098cbcc6dc52429d2e6f8f594f7700075f46e1b9bfe31fc7cf2e46f06
