name: judge_boxes
prompt: "{{ question }}"
parser:
  steps:
    - {id: image, use: edited}
    - {id: scene, use: align}
    - {id: answer, use: judge_boxes, params: {rule: Read the mark.}}
painter: {use: box_outlines, params: {colour: "#FF00FF", zero: "#00FFFF"}}
