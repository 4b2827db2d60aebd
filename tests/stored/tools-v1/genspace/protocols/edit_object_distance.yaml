format: provise.protocol.v1
name: genspace_scenes
description: GenSpace's rules, on the scene that came with each image.
shows: state
tasks: [edit_object_distance]
metrics: []
hints: {sub_domain: optional, rule: optional, objects: optional, scene: optional, original_scene: optional,
  scenes_lack: optional}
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
  digest: 1af8466ea07b42783c01c57e305451e59d0d67633ddab37da6761a0dad229527
  checksum: 366f48d7c9bf1e40a8b8969eb59491a87d05ca5b8f83bd0f139839bd11f2f879
