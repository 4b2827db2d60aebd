name: person_learned
prompt: "{{ question }}"
parser:
  steps:
    - {id: features, use: image_features}
    - {id: portrait, use: portrait}
    - {id: found, use: find_person, params: {detector: google/owlvit-base-patch32}}
    - {id: measured, use: learned_features}
    - {id: answer, use: person_rating, inputs: {portrait: measured}, params: {name: learned_0}}
