description: The choice that lists some things as their dots, `dot1` to `dot6`, lie.
steps:
  - {id: options, use: order_options}
  - {id: scene, use: align}
  - {id: things, use: marked_things, params: {colours: [$dot1, $dot2, $dot3, $dot4, $dot5, $dot6]}}
  - {id: choice, use: order_choice}
