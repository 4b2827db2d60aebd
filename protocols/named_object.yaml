name: named_object
description: A magenta outline around the chosen object, which a judge matches to the choices' words.
suits: which_thing
order: 210
marks: {mark: "#FF00FF"}
prompt: |
  Question: {{ question }}

  The answer is one of these things in the image:
  {% for choice in choices %}
  - {{ choice.text }}
  {% endfor %}
  Answer by editing the image. Draw exactly one closed outline tightly around that thing, as an
  unbroken {{ marks.mark }} line about 1% of the image's width thick. Mark none of the others.
  Keep the framing and everything else in the image exactly as it is. Add no text.
  {{ convention }}
parser:
  steps:
    - {id: options, use: choices}
    # A drawing without exactly one outline ends here, before the judge is paid.
    - {id: scene, use: align, params: {side: 576}}
    - {id: marks, use: find_marks, params: {colour: $mark}}
    - {id: outline, use: find_outline}
    - {id: image, use: edited}
    - id: choice
      use: judge_choice
      params:
        rule: >-
          One thing in the image is outlined in magenta. Give the choice that names that thing. Go
          by what is inside the outline, and not by any writing.
