name: mental_modeling_plan
description: A floor plan made from several views, read by a judge.
marks: {viewer: "#0000FF", subject: "#FF00FF"}
prompt: |
  {% if views | length > 1 %}
  The {{ views | length }} images are views of one place, in this order: {% for view in views %}{{ view or "view " ~ loop.index }}{{ "." if loop.last else "; " }}{% endfor %}

  {% endif %}
  Question: {{ question }}

  Answer by drawing one floor plan of the place, seen from straight above, on white. Draw each main
  object as a simple shape with its name beside it. Draw the viewer as a {{ marks.viewer }} arrow,
  standing and facing as the question says, after any move or turn. Ring in {{ marks.subject }} the
  one object that the question asks for or about. Write nothing but the objects' names.
  {{ convention }}
parser:
  steps:
    - {id: options, use: choices}
    - {id: image, use: edited}
    - id: choice
      use: judge_choice
      params:
        rule: >-
          The image is a floor plan. A blue arrow is a viewer and the way that they face, and one
          object is ringed in magenta. If the choices are objects, give the one that is ringed. If
          they are directions, give the one in which the ringed object lies for that viewer.
