description: Which of the source's two circled points is brighter in a depth map.
steps:
  - {id: options, use: choices, params: {at_most: 2}}
  - {id: letters, use: option_letters}
  - {id: points, use: circled_points, params: {colour: "#FF0000"}}
  - {id: depth, use: depth_map}
  - {id: nearer, use: nearest_point}
