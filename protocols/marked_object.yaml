name: marked_object
description: A magenta rectangle around the chosen object, matched to each choice's known place.
order: 80
hints: {option_places: required}
marks: {mark: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Make it an upright rectangle, tightly around that thing. Mark none of the others, and add no text.
parser:
  steps:
    - {id: places, use: option_places, params: {hint: option_places}}
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $mark}}
    - {id: patch, use: find_outline}
    - {id: choice, use: marked_option}
painter: {use: option_mark, params: {colour: $mark, places: option_places}}
