name: judge_points
prompt: "{{ question }}"
parser:
  steps:
    - {id: image, use: edited}
    - {id: scene, use: align}
    - {id: answer, use: judge_points, params: {rule: Read the mark.}}
painter: {use: dots, params: {colour: "#00FFFF"}}
