name: judge_choice
prompt: "{{ question }}"
parser:
  steps:
    - {id: options, use: choices}
    - {id: image, use: edited}
    - {id: answer, use: judge_choice, params: {rule: Read the mark.}}
painter: {use: slot_square, params: {colour: "#FF00FF"}}
