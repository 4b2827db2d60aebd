name: multihop_scene
description: The scene after the moves, read by a judge.
marks: {subject: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by redrawing the image as it is after every move or change that the question describes,
  carried out in order. Keep the camera, and leave all that was not moved as it is. Then outline in
  {{ marks.subject }} the thing, things or place that the question finally asks about.
  Add no text, and no letter of a choice.
  {{ convention }}
parser:
  steps:
    - {id: options, use: choices}
    - {id: image, use: edited}
    - id: choice
      use: judge_choice
      params:
        rule: >-
          The image shows a scene after some changes, with something outlined in magenta. Give the
          one choice that describes what is outlined: what it is, how many there are, or where it is.
