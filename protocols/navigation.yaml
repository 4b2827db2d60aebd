name: navigation
description: The next view, matched to candidate images that the generator never sees.
tasks: [navigation]
metrics: [state_similarity]
prompt: |
  Question: {{ question }}

  Do not choose among candidates. Show what the same camera sees once the movement or action is
  complete: the same place, with the same objects, lighting, lens and proportions.
  {{ convention }}
parser:
  steps:
    - {id: options, use: choices, params: {with_images: true}}
    - {id: likenesses, use: compare_views}
    - {id: choice, use: closest_view}
painter: {use: candidate_view}
