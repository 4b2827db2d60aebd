name: ordering
description: A dot of its own colour on each of up to six things, read as the order in which they lie.
suits: order
order: 20
hints: {order: optional}
marks:
  dot1: "#FF00FF"
  dot2: "#00FFFF"
  dot3: "#00FF00"
  dot4: "#0000FF"
  dot5: "#FFFF00"
  dot6: "#FF0000"
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Add no text.
parser:
  steps:
    - {id: options, use: order_options}
    - {id: scene, use: align}
    - {id: things, use: marked_things, params: {colours: [$dot1, $dot2, $dot3, $dot4, $dot5, $dot6]}}
    - {id: choice, use: order_choice}
painter:
  use: ordered_dots
  params: {colours: [$dot1, $dot2, $dot3, $dot4, $dot5, $dot6]}
