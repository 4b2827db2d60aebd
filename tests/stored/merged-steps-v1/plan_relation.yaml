format: provise.protocol.v1
name: plan_relation
description: A plan from above, read as whether one thing is in front of another, or behind it.
shows: state
tasks:
- task
metrics: []
hints:
  caption: optional
marks:
  subject: '#FF00FF'
  reference: '#00FFFF'
  viewer: '#00FF00'
prompt: '{% if views | length > 1 %}

  The {{ views | length }} images are views of one scene.

  {% endif %}

  Question: {{ question }}


  Do not say yes or no. Show where the two things really are: the first that is named is the one

  whose position is asked for.

  {{ convention }}

  Use no other colour, and add no text.

  '
parser:
  description: Whether the `subject` dot lies in front of the `reference` dot, or behind it, as is claimed.
  steps:
  - id: bearings
    use: claimed_bearing
    inputs:
      question: question
    params: {}
  - id: sheet
    use: plan_sheet
    inputs:
      source: source
      drawn: drawn
      question: question
    params: {}
  - id: viewer_marks
    use: plan_marks
    inputs:
      sheet: sheet
    params:
      colour: $viewer
  - id: viewer
    use: find_arrow
    inputs:
      marks: viewer_marks
    params: {}
  - id: reference_marks
    use: plan_marks
    inputs:
      sheet: sheet
    params:
      colour: $reference
  - id: reference
    use: find_markers
    inputs:
      marks: reference_marks
    params:
      min_radius: 0.0
  - id: subject_marks
    use: plan_marks
    inputs:
      sheet: sheet
    params:
      colour: $subject
  - id: subject
    use: find_markers
    inputs:
      marks: subject_marks
    params:
      min_radius: 0.0
  - id: offset
    use: plan_offset
    inputs:
      viewer: viewer
      reference: reference
      subject: subject
      bearings: bearings
    params: {}
  - id: verdict
    use: bearing_holds
    inputs:
      offset: offset
      bearings: bearings
    params: {}
painter:
  use: plan_of_places
  params:
    viewer: $viewer
    reference: $reference
    subject: $subject
frozen:
  components:
    claimed_bearing: 1
    plan_sheet: 1
    plan_marks: 1
    find_arrow: 1
    find_markers: 2
    plan_offset: 1
    bearing_holds: 1
  metrics:
    accuracy: 1
  digest: dcbd49899fff3704d3f16fc7dcc24743762ab282792f4894b63b439ab8bd51eb
  checksum: 47208985ad8afb7579c822310a9f95eac33b2535fb5dcfda8f571644f48479d5
