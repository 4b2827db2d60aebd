name: relation_choice
description: Two objects outlined in two colours, read as the choice that says how they lie.
suits: place_in_picture
hints: {subj: optional, obj: optional}
marks: {subject: "#FF00FF", object: "#00FFFF"}
prompt: |
  {% set subject = hints.subj if hints.subj is defined else "thing whose position is in question" %}
  {% set object = hints.obj if hints.obj is defined else "thing that it is compared with" %}
  Question: {{ question }}
  {% for choice in choices %}
  - {{ choice.text }}
  {% endfor %}

  Do not answer in words. Edit the image to show where the two things really are, with exactly two
  upright rectangles, each an unbroken line about 1% of the image's width thick:
  - one in {{ marks.subject }}, tightly around the {{ subject }}
  - one in {{ marks.object }}, tightly around the {{ object }}
  Move nothing. Keep the framing and everything else in the image exactly as it is. Add no text.
parser: relation_choice
painter: {use: related_boxes, params: {first: $subject, second: $object}}
