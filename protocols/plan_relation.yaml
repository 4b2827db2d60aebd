name: plan_relation
description: A plan from above, read as whether one thing is in front of another, or behind it.
suits: claim
order: 190
hints: {meaning: optional, caption: optional}
marks: {subject: "#FF00FF", reference: "#00FFFF", viewer: "#00FF00"}
prompt: |
  {% if views | length > 1 %}
  The {{ views | length }} images are views of one scene.
  {% endif %}
  Question: {{ question }}

  Do not say yes or no. Show where the two things really are.
  {% if hints.meaning is not defined %}
  The first that is named is the one whose position is asked for.
  {% endif %}
  {{ convention }}
  Use no other colour, and add no text.
parser:
  steps:
    - {id: bearings, use: claimed_bearing}
    - {id: sheet, use: plan_sheet}
    - {id: viewer_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $viewer}}
    - {id: viewer, use: find_arrow, inputs: {marks: viewer_marks}}
    - {id: reference_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $reference}}
    - {id: reference, use: find_markers, inputs: {marks: reference_marks}}
    - {id: subject_marks, use: find_marks, inputs: {scene: sheet}, params: {colour: $subject}}
    - {id: subject, use: find_markers, inputs: {marks: subject_marks}}
    - {id: offset, use: plan_offset}
    - {id: verdict, use: bearing_holds}
painter:
  use: plan_of_places
  params: {viewer: $viewer, reference: $reference, subject: $subject}
