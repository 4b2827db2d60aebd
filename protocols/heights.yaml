name: heights
description: A view from the side with a dot for each thing, read as the highest or the lowest above the ground.
suits: height
order: 160
hints: {meaning: optional, compare: optional}
marks: {thing1: "#FF0000", thing2: "#FF00FF", thing3: "#00FFFF", thing4: "#00FF00", thing5: "#0000FF", thing6: "#FFFF00"}
prompt: |
  {% if views | length > 1 %}
  The {{ views | length }} images are views of one scene.
  {% endif %}
  Question: {{ question }}

  Answer by drawing, and not in words.
  {{ convention }}
  Use no other colour, and add no text.
parser:
  steps:
    - {id: options, use: choices, params: {at_most: 6}}
    - {id: wanted, use: wanted_extreme}
    - {id: sheet, use: plan_sheet}
    - id: choice
      use: extreme_height
      params: {colours: [$thing1, $thing2, $thing3, $thing4, $thing5, $thing6]}
painter:
  use: dots_at_heights
  params: {colours: [$thing1, $thing2, $thing3, $thing4, $thing5, $thing6]}
