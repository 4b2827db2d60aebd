format: provise.protocol.v1
name: size
description: Measuring marks on the objects, read by a judge.
shows: state
tasks: [size]
metrics: []
hints: {}
marks: {answer: '#00FF00', other: '#FF0000'}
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
parser:
  description: ''
  steps:
  - id: options
    use: choices
    inputs: {question: question}
    params: {at_most: null, with_images: false, numbered_up_to: null}
  - id: image
    use: edited
    inputs: {drawn: drawn, question: question}
    params: {}
  - id: choice
    use: judge_choice
    inputs: {image: image, options: options, judge: judge}
    params: {rule: 'Measuring lines were drawn on some things. The thing with the green line is the
        answer: give the choice that names it or its position. If every line is green, the drawing says
        that they are the same size.'}
frozen:
  components: {choices: 1, edited: 1, judge_choice: 1}
  metrics: {accuracy: 1}
  judge: openai:stand-in-vlm
  digest: e88315ee53eca60c69c328e23dcd9908f835633685903813d6b841f2dc08fa8f
  checksum: 11da45d57f4bd10d0a1e4d6dec9ba1734714e8ffa3b09fb4f56d3a41d06aab45
