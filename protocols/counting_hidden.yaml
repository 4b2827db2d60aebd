name: counting_hidden
description: A green star on each instance, seen or hidden, or a magenta ring for none.
suits: how_many
marks: {marker: "#00FF00", zero: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Some of the things to count may be partly or wholly hidden behind or under others. Work out where
  those must be, from the pattern or from what holds the others up.
  Answer by editing the image, and not in words.
  {{ convention }}
  Use five-pointed stars. For a hidden thing, put the star where it would show, on top of whatever
  hides it, and shift any star that would touch another. Uncover nothing, and add no text.
parser: marker_count
painter: {use: stars, params: {colour: $marker, zero: $zero}}
