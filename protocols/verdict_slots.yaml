name: verdict_slots
description: Any yes or no, as a magenta square at the bottom left or the bottom right.
shows: code
metrics: [accuracy, exact_match]
marks: {square: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the {{ "first " if views | length > 1 else "" }}image.
  Draw exactly one solid {{ marks.square }} square, about an eighth of the image's height:
  - in the bottom left corner if the answer is yes, or true
  - in the bottom right corner if the answer is no, or false
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: verdict_slots
painter: {use: slot_square, params: {colour: $square}}
