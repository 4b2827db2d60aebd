name: judge_direction
prompt: "{{ question }}"
parser:
  steps:
    - {id: image, use: edited}
    - {id: answer, use: judge_direction, params: {rule: Read the mark.}}
painter: {use: grid_cell, params: {colour: "#FF00FF"}}
