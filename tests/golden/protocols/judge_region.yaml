name: judge_region
prompt: "{{ question }}"
parser:
  steps:
    - {id: image, use: edited}
    - {id: scene, use: align}
    - {id: answer, use: judge_region, params: {rule: Read the mark.}}
painter: {use: overlay, params: {colour: "#FF00FF"}}
