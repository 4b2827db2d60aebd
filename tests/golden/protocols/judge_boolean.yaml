name: judge_boolean
prompt: "{{ question }}"
parser:
  steps:
    - {id: image, use: edited}
    - {id: answer, use: judge_boolean, params: {rule: Read the mark.}}
painter: {use: slot_square, params: {colour: "#FF00FF"}}
