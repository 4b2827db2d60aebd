description: All that was painted in the colour `region`.
steps:
  - {id: scene, use: align}
  - {id: region, use: find_marks, params: {colour: $region}}
  - {id: mask, use: region_mask}
