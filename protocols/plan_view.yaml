name: plan_view
description: A plan from above with two things and a viewer, read as a direction; with heights, if up or down is offered.
suits: place
hints: {meaning: optional}
marks: {subject: "#FF00FF", reference: "#00FFFF", viewer: "#00FF00"}
prompt: |
  {% if views | length > 1 %}
  The {{ views | length }} images are views of one scene.
  {% endif %}
  Question: {{ question }}
  {% for choice in choices if not lettered %}
  - {{ choice.text }}
  {% endfor %}

  Answer by drawing, and not in words.
  {{ convention }}
  Use no other colour, and add no text.
parser: plan_place
painter:
  use: plan_of_places
  params: {viewer: $viewer, reference: $reference, subject: $subject}
