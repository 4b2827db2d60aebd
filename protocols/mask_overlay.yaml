name: mask_overlay
description: The region that is asked for, painted magenta on the scene.
marks: {region: "#FF00FF"}
prompt: |
  Request: {{ question }}

  Answer by editing the image. Paint over the whole region that is asked for, and nothing else, in
  flat, opaque {{ marks.region }}. Follow its edges exactly.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: overlay_mask
painter: {use: overlay, params: {colour: $region}}
