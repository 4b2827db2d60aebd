name: mask_overlay
description: The region that is asked for, painted magenta on the scene.
marks: {region: "#FF00FF"}
prompt: |
  Request: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Make the paint flat and opaque, and follow the region's edges exactly. Add no text.
parser:
  steps:
    - {id: scene, use: align}
    - {id: region, use: find_marks, params: {colour: $region}}
    - {id: mask, use: region_mask}
painter: {use: overlay, params: {colour: $region}}
