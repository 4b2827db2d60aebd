name: relation_zone
description: The area that a claim puts a thing in, and a dot where it is; true if the dot is inside.
suits: claim_in_picture
hints: {meaning: optional, caption: optional}
marks: {zone: "#FF00FF", dot: "#00FFFF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Move nothing, and add no text.
parser: claim_in_zone
painter: {use: zone_and_dot, params: {zone: $zone, dot: $dot}}
