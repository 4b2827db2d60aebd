name: affordance
description: The region that is asked for, in white on black.
tasks: [affordance]
metrics: [mask_precision, mask_iou]
prompt: |
  Request: {{ question }}

  {{ convention }}
  Use no other shade or colour, leave nothing of the photo visible, and add no text.
parser:
  steps:
    - {id: mask, use: white_region}
painter: {use: white_on_black}
