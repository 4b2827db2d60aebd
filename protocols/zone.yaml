name: zone
description: An outlined zone and a dot; true if the dot is in the zone.
hints: {subj: optional, zone: optional}
marks: {zone: "#FF00FF", dot: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  The dot may lie inside the outline or outside it. Move nothing, and add no text.
parser:
  steps:
    - {id: scene, use: align, params: {side: 576}}
    - {id: zone_marks, use: find_marks, params: {colour: $zone}}
    - {id: zone, use: find_outline, inputs: {marks: zone_marks}}
    - {id: marks, use: find_marks, params: {colour: $dot}}
    - {id: patch, use: find_patch, params: {thickness: 0.005, max_area: 0.08}}
    - {id: verdict, use: centre_in_zone}
painter: {use: zone_and_dot, params: {zone: $zone, dot: $dot}}
