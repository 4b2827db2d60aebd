name: size
description: Measuring marks on the objects, read by a judge.
tasks: [size]
marks: {answer: "#00FF00", other: "#FF0000"}
prompt: |
  Question: {{ question }}
  {% for choice in choices %}
  - {{ choice.text }}
  {% endfor %}

  Answer by editing the image. On each thing that is compared, draw a measuring line with a tick at
  each end, along the dimension that the question asks about. Judge real size, not size in the
  picture. Draw the line on the thing that answers the question in {{ marks.answer }}, and the
  others in {{ marks.other }}. If they are the same size, draw all the lines in {{ marks.answer }}.
  Keep the framing and everything else in the image exactly as it is. Add no text.
  {{ convention }}
parser:
  steps:
    - {id: options, use: choices}
    - {id: image, use: edited}
    - id: choice
      use: judge_choice
      params:
        rule: >-
          Measuring lines were drawn on some things. The thing with the green line is the answer:
          give the choice that names it or its position. If every line is green, the drawing says
          that they are the same size.
