description: Which of any number of hinted points is nearest, or farthest, in a depth map.
steps:
  - {id: places, use: option_places, params: {hint: coordinates}}
  - {id: wanted, use: wanted_depth}
  - {id: depth, use: depth_map}
  - {id: choice, use: depth_choice}
