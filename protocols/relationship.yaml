name: relationship
description: Green and blue masks on two objects if a statement holds; all grey if not.
tasks: [relationship]
hints: {subj: optional, obj: optional, caption: optional}
marks: {subject: "#00FF00", object: "#0000FF"}
prompt: |
  {% if hints.caption is defined %}
  Is this statement true of the image? {{ hints.caption }}
  {% else %}
  Question: {{ question }}
  {% endif %}

  Answer by editing the image, and not in words.
  {{ convention }}
  Move nothing, and add no text.
parser:
  steps:
    - {id: scene, use: align}
    - {id: first, use: find_tints, params: {colour: $subject}}
    - {id: second, use: find_tints, params: {colour: $object}}
    - {id: verdict, use: tinted_or_grey}
painter: {use: tints_or_grey, params: {first: $subject, second: $object}}
