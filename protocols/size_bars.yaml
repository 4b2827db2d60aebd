name: size_bars
description: One bar for each choice, all to one scale of real size.
suits: size
order: 170
hints: {meaning: optional, compare: optional}
marks:
  bar1: "#FF0000"
  bar2: "#00FF00"
  bar3: "#0000FF"
  bar4: "#FF00FF"
  bar5: "#00FFFF"
  bar6: "#FFFF00"
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Go by each thing's real size, and not by how large it looks in the picture: a thing twice the size
  has a bar twice as long. Stack the bars level, from one left edge and equally thick. Add no text.
parser:
  steps:
    - {id: options, use: choices, params: {at_most: 6}}
    - {id: wanted, use: wanted_extreme}
    - {id: scene, use: align, params: {shows: anything}}
    - {id: bars, use: measure_bars, params: {colours: [$bar1, $bar2, $bar3, $bar4, $bar5, $bar6]}}
    - {id: choice, use: extreme_bar}
painter:
  use: bars
  params: {colours: [$bar1, $bar2, $bar3, $bar4, $bar5, $bar6]}
