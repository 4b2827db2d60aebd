schema_version: provise.card.v1
name: q-spatial
description: Real-world distances and sizes, right within a factor of 2. 101 questions. Needs the ocr extra.
source:
  url: https://github.com/andrewliao11/Q-Spatial-Bench-code
  licence: Apache-2.0. ScanNet's images need ScanNet's permission
  hub: andrewliao11/Q-Spatial-Bench
  download: ["*QSpatial_plus*"]
differs:
  - Q-Spatial's own scorer averages several numbers, and takes an unknown unit as centimetres. Here
    either is no answer.
quirks:
  - This is the Q-Spatial++ split. For the ScanNet split, import its file with --images DIR.
official: {name: success rate}

files: ["*QSpatial_plus*.parquet"]
known_by: [question, answer_value, answer_unit, question_type]
derive:
  photo: {of: $image, otherwise: $image_path}
sample:
  question: $question
  images: $photo
  answer: $answer_value
  unit: $answer_unit
  answer_type: quantity
  metric: qspatial_ratio
  metric_config: {delta: 2}
tasks:
  - {name: length, route: dimension_line}
