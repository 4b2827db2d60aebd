name: size_bars
description: One bar for each choice, all to one scale of real size.
suits: size
hints: {meaning: optional, compare: optional}
marks:
  bar1: "#FF0000"
  bar2: "#00FF00"
  bar3: "#0000FF"
  bar4: "#FF00FF"
  bar5: "#00FFFF"
  bar6: "#FFFF00"
prompt: |
  {% set colours = [marks.bar1, marks.bar2, marks.bar3, marks.bar4, marks.bar5, marks.bar6] %}
  Question: {{ question }}

  Answer by editing the image. Draw one straight, solid, horizontal bar for each of these:
  {% for choice in choices %}
  - a {{ colours[loop.index0] }} bar for: {{ choice.text }}
  {% endfor %}
  A bar's length shows the real size of that thing, in the dimension that the question compares,
  and not how large it looks in the picture. Use one scale for all, so that a thing twice the size
  has a bar twice as long. Stack the bars from one left edge, equally thick and not touching.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: extreme_bar
painter:
  use: bars
  params: {colours: [$bar1, $bar2, $bar3, $bar4, $bar5, $bar6]}
