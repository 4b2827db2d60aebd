name: counting_hidden
description: A green star on each instance, seen or hidden, or a magenta ring for none.
suits: how_many
marks: {marker: "#00FF00", zero: "#FF00FF"}
prompt: |
  Question: {{ question }}

  Some of the things to count may be partly or wholly hidden behind or under others. Work out where
  those must be, from the pattern or from what holds the others up.
  Answer by editing the image. Put one small, solid {{ marks.marker }} five-pointed star on each
  thing that the question counts. For a hidden one, put the star where it would show, on top of
  whatever hides it. Make all of one size, and shift any that would touch another. If there is no
  such thing, draw no star, and draw one large {{ marks.zero }} ring in the middle instead.
  Uncover nothing. Keep the framing and everything else in the image exactly as it is. Add no text.
parser: marker_count
painter: {use: stars, params: {colour: $marker, zero: $zero}}
