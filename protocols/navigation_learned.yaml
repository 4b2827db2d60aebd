name: navigation_learned
description: The next view, matched to the candidates by learned features. Needs the `local` extra.
prompt: |
  Question: {{ question }}

  Do not choose among candidates: answer by drawing the view itself. Show what the same camera sees
  once the movement or action is complete. It is the same place, with the same objects, lighting,
  lens and proportions. Return that one view, filling the image, with no arrow, border or text.
parser: closest_view_learned
painter: {use: candidate_view}
