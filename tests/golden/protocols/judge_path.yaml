name: judge_path
hints: {start_point: required}
prompt: "{{ question }}"
parser:
  steps:
    - {id: image, use: edited}
    - {id: scene, use: align}
    - {id: answer, use: judge_path, params: {rule: Read the mark.}}
painter: {use: line, params: {colour: "#FF0000"}}
