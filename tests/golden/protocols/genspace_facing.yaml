name: genspace_facing
prompt: "{{ question }}"
parser:
  steps:
    - {id: instruction, use: genspace_instruction, params: {rule: t2i/0, objects: [woman]}}
    - id: perception
      use: local_perception
      params: {detector: google/owlvit-base-patch32, segmenter: null, depth: null, facing: true}
    - {id: sightings, use: find_objects}
    - {id: faced, use: local_facing}
    - {id: scenes, use: lift_scenes, inputs: {sightings: faced}}
    - {id: obedience, use: genspace_rules}
    - {id: answer, use: obedience_score}
