description: The option whose dots, `thing1` to `thing6`, are nearest or farthest apart.
steps:
  - {id: distances, use: option_distances}
  - {id: sheet, use: plan_sheet}
  - {id: dots, use: place_things, params: {colours: [$thing1, $thing2, $thing3, $thing4, $thing5, $thing6]}}
  - {id: choice, use: extreme_distance}
