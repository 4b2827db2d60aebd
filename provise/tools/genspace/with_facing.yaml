# The protocol `genspace_perception`, for rules that need to know which way an object faces.
name: genspace_perception
description: GenSpace's rules, on a scene that local models build from the image.
hints: {sub_domain: optional, rule: optional, objects: optional}
prompt: "{{ question }}"
parser:
  steps:
    - {id: instruction, use: genspace_instruction}
    - {id: perception, use: local_perception}
    - {id: sightings, use: find_objects}
    - {id: faced, use: judge_facing}
    - {id: scenes, use: lift_scenes, inputs: {sightings: faced}}
    - {id: obedience, use: genspace_rules}
    - {id: answer, use: obedience_score}
