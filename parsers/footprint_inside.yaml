description: Whether the `footprint` lies inside the hinted space.
steps:
  - {id: space, use: hinted_points, params: {hint: space, at_least: 3}}
  - {id: scene, use: align}
  - {id: marks, use: find_marks, params: {colour: $footprint}}
  - {id: patch, use: find_patch, params: {max_area: 0.9, min_solidity: 0.3}}
  - {id: fits, use: patch_inside}
