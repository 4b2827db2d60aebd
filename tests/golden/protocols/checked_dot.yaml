name: checked_dot
marks: {dot: "#00FFFF"}
prompt: "{{ question }}"
metrics: [point_in_mask]
tasks: [grounding]
parser:
  steps:
    - {id: scene, use: align}
    - {id: marks, use: find_marks, params: {colour: $dot}}
    - {id: patch, use: find_patch, params: {thickness: 0.005, max_area: 0.08}}
    - {id: points, use: patch_centre}
    - {id: free, use: in_free_space, params: {contrast: 255}}
    - {id: answer, use: patch_centre}
painter: {use: dots, params: {colour: $dot}}
