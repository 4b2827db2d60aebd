name: prediction
description: Where a ball ends, as a magenta square in one of 12 slots along the bottom.
shows: code
tasks: [prediction]
marks: {square: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image. Think of its bottom 18% as 12 slots of equal width that span the
  image, numbered from 1 at the left to 12 at the right. Draw exactly one solid {{ marks.square }}
  square, narrower than a slot, in the middle of the slot whose number is the answer.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: twelve_slots
painter: {use: slot_square, params: {colour: $square, slots: 12}}
