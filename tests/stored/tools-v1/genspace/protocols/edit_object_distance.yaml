format: provise.protocol.v1
name: genspace_scenes
description: GenSpace's rules, on the scene that came with each image.
shows: state
tasks: [edit_object_distance]
metrics: []
hints: {sub_domain: optional, rule: optional, objects: optional, scene: optional, original_scene: optional}
marks: {}
prompt: '{{ question }}'
parser:
  description: ''
  steps:
  - id: instruction
    use: genspace_instruction
    inputs: {question: question}
    params: {rule: null, objects: null}
  - id: scenes
    use: given_scenes
    inputs: {drawn: drawn, question: question}
    params: {}
  - id: obedience
    use: genspace_rules
    inputs: {scenes: scenes, instruction: instruction}
    params: {}
  - id: answer
    use: obedience_score
    inputs: {obedience: obedience}
    params: {}
frozen:
  components: {genspace_instruction: 1, given_scenes: 1, genspace_rules: 1, obedience_score: 1}
  metrics: {genspace_score: 1}
  digest: 7755c14830be3ee87021e486e53d42a975d6085cab08216bb3e0f24fafe3f312
  checksum: 2fc78dbd76f6d3d6f6d93100e58602fc82d9b571fe8290dd2b63f0da32c5963f
