name: aghi_judge
description: A VLM rates an image of a person, and says which body parts are visible and distorted.
prompt: "{{ question }}"
parser:
  steps:
    - {id: portrait, use: portrait}
    - {id: judged, use: judge_person}
    - {id: answer, use: person_rating, inputs: {portrait: judged}}
