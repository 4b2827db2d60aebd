# How a VLM is asked under `--answer text`. It is told all that a generator is told, and is also
# shown any candidate images, since it cannot draw a view to be matched against them.
prompt: |
  {% if views | length > 1 %}
  The first {{ views | length }} images are, in order: {% for view in views %}{{ view or "view " ~ loop.index }}{{ "." if loop.last else "; " }}{% endfor %}

  {% endif %}
  {% set pictured = choices | selectattr("pictured") | map(attribute="label") | list %}
  {% if pictured %}
  The last {{ pictured | length }} images are the choices {{ pictured | join(", ") }}, in that order.
  {% endif %}
  {{ question }}
  {% for choice in choices %}
  ({{ choice.label }}){{ "" if choice.text == choice.label else " " ~ choice.text }}
  {% endfor %}

  {% if hints.convention is defined %}
  Coordinates are (x, y) in the first image, from its top left corner, x to the right and y down, {{ hints.convention }}. Use these, whatever the question says about coordinates.
  {% endif %}
  {% if hints.coordinates is defined %}
  The marked points are, in order: {{ hints.coordinates }}.
  {% endif %}
  {% if hints.start_point is defined %}
  The path starts at {{ hints.start_point }}.
  {% endif %}
  You may reason first. End with a line that starts with "Answer:" and gives only {{ {
    "choice": "the label of one choice",
    "boolean": "true or false",
    "count": "a whole number",
    "quantity": "one number and its unit",
    "score": "one number",
    "direction": "one of front, back, left, right, front-left, front-right, back-left and back-right, or if the question asks for an angle, degrees anticlockwise from the image's right",
    "points": "the point or points, as [[x, y]]",
    "box": "the box, as [x1, y1, x2, y2] for its top left and bottom right corners",
    "boxes": "every box, as [[x1, y1, x2, y2], ...] for their top left and bottom right corners, or [] if there is none",
    "polyline": "the path's points from start to end, as [[x, y], [x, y], ...]",
    "mask": "the region's outline as one or more polygons, [[[x, y], [x, y], [x, y], ...]]",
  }[kind] }}.
