schema_version: provise.card.v1
name: robospatial-home
description: Free space, fit and relations in homes. 350 questions.
source:
  url: https://github.com/chanhee-luke/RoboSpatial-Eval
  licence: Apache-2.0
  hub: chanhee-luke/RoboSpatial-Home
  download: ["*.parquet"]
quirks:
  - As officially, one point must lie in the polygon of the listed points. lmms-eval accepts any
    point in the mask, so its scores differ.
official: {name: accuracy}

files: ["*.parquet", annotations.json]
image_folders: [images]
known_by: [category, question, answer, img]
known_where: {category: [context, compatibility, configuration]}
derive:
  asked: {of: $question, before: [Your answer should be, Answer yes or no]}
sample: {question: $asked, images: $img}
tasks:
  - name: context
    where: {category: context}
    route: grounding
    polygons: $answer
    scale: fractions
    answer_type: points
    metric: point_in_mask
  - name: $category
    where: {category: [compatibility, configuration]}
    route: verdict_slots
    answer: $answer
    answer_type: boolean
