name: choice_slots
description: Any choice, as a magenta square in its own slot along the bottom.
shows: code
metrics: [accuracy, exact_match, exact_count]
marks: {square: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the {{ "first " if views | length > 1 else "" }}image.
  Think of its bottom 18% as {{ choices | length }} slots of equal width that span the image. From
  left to right they stand for:
  {% for choice in choices %}
  - slot {{ loop.index }}: {{ choice.text }}
  {% endfor %}
  Draw exactly one solid {{ marks.square }} square, narrower than a slot, in the middle of the slot
  of the right choice.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: choice_slots
painter: {use: slot_square, params: {colour: $square}}
