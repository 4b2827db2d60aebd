description: True for a `subject` tint and an `object` tint, false for the scene in grey.
steps:
  - {id: scene, use: align}
  - {id: first, use: find_tints, params: {colour: $subject}}
  - {id: second, use: find_tints, params: {colour: $object}}
  - {id: verdict, use: tinted_or_grey}
