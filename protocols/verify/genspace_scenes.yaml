name: genspace_scenes
description: GenSpace's rules, on the scene that came with each image.
hints:
  sub_domain: optional
  rule: optional
  objects: optional
  scene: optional
  original_scene: optional
  scenes_lack: optional
prompt: "{{ question }}"
parser:
  steps:
    - {id: instruction, use: genspace_instruction}
    - {id: scenes, use: given_scenes}
    - {id: obedience, use: genspace_rules}
    - {id: answer, use: obedience_score}
