description: Which of two hinted points is brighter in a depth map.
steps:
  - {id: options, use: choices, params: {at_most: 2}}
  - {id: points, use: hinted_points, params: {hint: coordinates, at_least: 2, at_most: 2}}
  - {id: depth, use: depth_map}
  - {id: nearer, use: nearest_point}
