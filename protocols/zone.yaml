name: zone
description: An outlined zone and a dot; true if the dot is in the zone.
hints: {subj: optional, zone: optional}
marks: {zone: "#FF00FF", dot: "#00FFFF"}
prompt: |
  {% set subject = hints.subj if hints.subj is defined else "thing or place that is asked about" %}
  {% set zone = hints.zone if hints.zone is defined else "area where it would have to be for the answer to be yes" %}
  Question: {{ question }}

  Do not answer in words. Edit the image with exactly two marks:
  - one closed {{ marks.zone }} outline, about 1% of the image's width thick, around the {{ zone }}
  - one solid {{ marks.dot }} round dot, about 3% of the image's width across, on the {{ subject }},
    where it really is, whether that is inside the outline or outside
  Move nothing. Keep the framing and everything else in the image exactly as it is. Add no text.
parser: dot_in_zone
painter: {use: zone_and_dot, params: {zone: $zone, dot: $dot}}
