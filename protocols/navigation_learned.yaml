name: navigation_learned
description: The next view, matched to the candidates by learned features. Needs the `local` extra.
prompt: |
  Question: {{ question }}

  Do not choose among candidates. Show what the same camera sees once the movement or action is
  complete: the same place, with the same objects, lighting, lens and proportions.
  {{ convention }}
parser:
  steps:
    - {id: options, use: choices, params: {with_images: true}}
    - {id: features, use: image_features}
    - {id: views, use: compare_views}
    - {id: likenesses, use: learned_likeness}
    - {id: choice, use: closest_view}
painter: {use: candidate_view}
