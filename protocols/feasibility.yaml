name: feasibility
description: The attempt, rendered into the scene and read by a judge.
tasks: [feasibility]
marks: {attempt: "#00FFFF", clash: "#FF0000"}
prompt: |
  Question: {{ question }}

  Answer by editing the image to show the attempt. Put the object where the question would have it,
  at its true size and shape, and outline it in {{ marks.attempt }}. If it fits, show the room that
  is left around it. If it does not, do not shrink or bend it: show it overlapping what is in its
  way, and shade the overlap in {{ marks.clash }}.
  Keep the framing and everything else in the image exactly as it is. Add no text, tick or cross.
  {{ convention }}
parser:
  steps:
    - {id: image, use: edited}
    - id: fits
      use: judge_boolean
      params:
        rule: >-
          An object, usually outlined in cyan, was drawn in an attempt to fit or place it. The
          answer is true if it sits in its place without passing through anything. It is false if
          it overlaps, collides with or overhangs something, which may be shaded in red.
