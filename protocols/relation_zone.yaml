name: relation_zone
description: The area that a claim puts a thing in, and a dot where it is; true if the dot is inside.
suits: claim_in_picture
order: 200
hints: {meaning: optional, caption: optional}
marks: {zone: "#FF00FF", dot: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Move nothing, and add no text.
parser:
  steps:
    - {id: claim, use: worded_claim}
    - {id: scene, use: align, params: {side: 576}}
    - {id: zone_marks, use: find_marks, params: {colour: $zone}}
    - {id: zone, use: find_outline, inputs: {marks: zone_marks}}
    - {id: marks, use: find_marks, params: {colour: $dot}}
    - {id: patch, use: find_patch, params: {thickness: 0.005, max_area: 0.08}}
    - {id: verdict, use: centre_in_zone, params: {zone_from: claim}}
painter: {use: zone_and_dot, params: {zone: $zone, dot: $dot}}
