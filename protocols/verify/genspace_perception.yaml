name: genspace_perception
description: GenSpace's rules, on a scene that local models build from the image.
hints: {sub_domain: optional, rule: optional, objects: optional}
prompt: "{{ question }}"
parser:
  steps:
    - {id: instruction, use: genspace_instruction}
    - {id: perception, use: local_perception}
    - {id: sightings, use: find_objects}
    - {id: scenes, use: lift_scenes}
    - {id: obedience, use: genspace_rules}
    - {id: answer, use: obedience_score}
