name: counting_choice
description: A green star on each instance, read as the choice that allows that count.
suits: how_many
marks: {marker: "#00FF00", zero: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Answer by editing the image, and not in words.
  {{ convention }}
  Where things overlap or lie inside each other, mark a part that belongs to each alone. Add no text.
parser: marker_count_choice
painter: {use: stars_for_choice, params: {colour: $marker, zero: $zero}}
