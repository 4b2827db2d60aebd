name: judge_quantity
prompt: "{{ question }}"
parser:
  steps:
    - {id: image, use: edited}
    - {id: answer, use: judge_quantity, params: {rule: Read the mark.}}
painter: {use: number_label, params: {colour: "#FF00FF"}}
