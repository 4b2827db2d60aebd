description: The option whose hinted place the `mark` outlines or lies on.
steps:
  - {id: places, use: option_places, params: {hint: option_places}}
  - {id: scene, use: align, params: {side: 576}}
  - {id: marks, use: find_marks, params: {colour: $mark}}
  - {id: patch, use: find_outline}
  - {id: choice, use: marked_option}
