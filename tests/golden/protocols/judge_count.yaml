name: judge_count
prompt: "{{ question }}"
parser:
  steps:
    - {id: image, use: edited}
    - {id: answer, use: judge_count, params: {rule: Read the mark.}}
painter: {use: slot_square, params: {colour: "#FF00FF"}}
