name: marked_object
description: A magenta rectangle around the chosen object, matched to each choice's known place.
hints: {option_places: required}
marks: {mark: "#FF00FF"}
prompt: |
  Question: {{ question }}

  The answer is one of these things in the image:
  {% for choice in choices %}
  - {{ choice.text }}
  {% endfor %}
  Answer by editing the image. Draw exactly one upright rectangle tightly around that thing, as an
  unbroken {{ marks.mark }} line about 1% of the image's width thick. Mark none of the others.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: marked_option
painter: {use: option_mark, params: {colour: $mark, places: option_places}}
