name: relationship
description: Green and blue masks on two objects if a statement holds; all grey if not.
tasks: [relationship]
hints: {subj: optional, obj: optional, caption: optional}
marks: {subject: "#00FF00", object: "#0000FF"}
prompt: |
  {% set subject = hints.subj if hints.subj is defined else "subject of the statement" %}
  {% set object = hints.obj if hints.obj is defined else "thing that it is related to" %}
  {% if hints.caption is defined %}
  Statement: {{ hints.caption }}
  {% else %}
  Question: {{ question }}
  {% endif %}

  Decide whether this is true of the image, and answer by editing it in one of two ways.
  - If it is true, keep the image in colour. Cover the {{ subject }} with a half-transparent
    {{ marks.subject }} mask, and the {{ object }} with a half-transparent {{ marks.object }} mask.
  - If it is false, turn the whole image to greyscale, and draw no mask.
  Keep the framing, and keep every object where it is. Add no text.
parser: tinted_pair
painter: {use: tints_or_grey, params: {first: $subject, second: $object}}
