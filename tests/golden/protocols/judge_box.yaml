name: judge_box
prompt: "{{ question }}"
parser:
  steps:
    - {id: image, use: edited}
    - {id: scene, use: align}
    - {id: answer, use: judge_box, params: {rule: Read the mark.}}
painter: {use: box_outline, params: {colour: "#FF00FF"}}
