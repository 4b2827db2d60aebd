name: person_matched
prompt: "{{ question }}"
parser:
  steps:
    - {id: features, use: image_features}
    - {id: portrait, use: portrait}
    - {id: matched, use: matched_features}
    - {id: detail, use: detail_features, inputs: {portrait: matched}}
    - {id: parts, use: part_features, inputs: {portrait: detail}}
    - {id: answer, use: person_rating, inputs: {portrait: parts}, params: {name: "face_boxes:0"}}
