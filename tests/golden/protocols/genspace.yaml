name: genspace
prompt: "{{ question }}"
parser:
  steps:
    - {id: instruction, use: genspace_instruction, params: {rule: t2i/21, objects: [fox, dog]}}
    - {id: scenes, use: given_scenes}
    - {id: obedience, use: genspace_rules}
    - {id: by_rule, use: obedience_score}
    - {id: answer, use: genspace_judge}
