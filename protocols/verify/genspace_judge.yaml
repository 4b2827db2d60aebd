name: genspace_judge
description: A VLM rates from 0 to 100 how well the image obeys its spatial instruction.
hints: {sub_domain: optional, rule: optional, objects: optional}
prompt: "{{ question }}"
parser:
  steps:
    - {id: instruction, use: genspace_instruction}
    - {id: answer, use: genspace_judge}
