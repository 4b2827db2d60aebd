name: navigation
description: The next view, matched to candidate images that the generator never sees.
tasks: [navigation]
metrics: [state_similarity]
prompt: |
  Question: {{ question }}

  Do not choose among candidates: answer by drawing the view itself. Show what the same camera sees
  once the movement or action is complete. It is the same place, with the same objects, lighting,
  lens and proportions. Return that one view, filling the image, with no arrow, border or text.
parser: closest_view
painter: {use: candidate_view}
