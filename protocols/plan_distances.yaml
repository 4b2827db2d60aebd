name: plan_distances
description: A plan from above with a dot for each thing, read as the nearest or the farthest.
suits: [depth, distance]
order: 150
hints: {meaning: optional}
marks:
  thing1: "#FF0000"
  thing2: "#FF00FF"
  thing3: "#00FFFF"
  thing4: "#00FF00"
  thing5: "#0000FF"
  thing6: "#FFFF00"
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
    - {id: distances, use: option_distances}
    - {id: sheet, use: plan_sheet}
    - {id: dots, use: place_things, params: {colours: [$thing1, $thing2, $thing3, $thing4, $thing5, $thing6]}}
    - {id: choice, use: extreme_distance}
painter:
  use: plan_of_things
  params: {colours: [$thing1, $thing2, $thing3, $thing4, $thing5, $thing6]}
