name: arrow_compass
description: One magenta arrow, read as the nearest of 8 named directions.
metrics: [accuracy, exact_match]
marks: {arrow: "#FF00FF"}
prompt: |
  Question: {{ question }}
  {% for choice in choices %}
  - {{ choice.text }}
  {% endfor %}

  Answer by editing the image. Draw exactly one straight, flat, solid {{ marks.arrow }} arrow, about
  a third of the image's height long, with a thin shaft and one clear triangular head. Point it
  straight down if the answer is front, straight up if it is back, to the image's left if it is
  left, and to its right if it is right. For an answer such as front-left, use that diagonal.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: arrow_compass
painter: {use: arrow, params: {colour: $arrow}}
