name: affordance
description: The region that is asked for, in white on black.
tasks: [affordance]
metrics: [mask_precision, mask_iou]
prompt: |
  Request: {{ question }}

  Answer with a mask of this image, with the same framing and proportions. Paint the region that is
  asked for pure white, exactly where it lies in the image, and everything else pure black. Use no
  other shade or colour, leave nothing of the photo visible, and add no text.
parser: white_mask
painter: {use: white_on_black}
