name: points
description: A cyan dot on each of the places that are asked for.
metrics: [point_distance]
suits: several_points
marks: {dot: "#00FFFF"}
prompt: |
  Request: {{ question }}

  Answer by editing the image, and not with coordinates. Draw one small, solid {{ marks.dot }} round
  dot, about 3% of the image's width across, centred on each place that is asked for: one dot if
  there is one place, and several if there are several. Make all of one size, none touching another.
  Keep the framing and everything else in the image exactly as it is. Add no text.
parser: marker_points
painter: {use: dots, params: {colour: $dot}}
