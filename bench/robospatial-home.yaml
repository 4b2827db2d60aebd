schema_version: provise.card.v1
name: robospatial-home
description: Free space, fit and relations in homes. 350 questions.
source:
  url: https://github.com/chanhee-luke/RoboSpatial-Eval
  licence: Apache-2.0
  hub: chanhee-luke/RoboSpatial-Home
  download: ["*.parquet"]
differs:
  - RoboSpatial-Home takes either of a reply's first two points. Drawn dots have no order, so the two
    leftmost count as the first.
quirks:
  - As officially, a context question's truth is its mask. lmms-eval accepts any point in the mask,
    so its scores differ.
official: {name: mean of the three categories, mean_of: [context, compatibility, configuration]}

files: ["*.parquet", annotations.json]
image_folders: [images, masks]
known_by: [category, question, answer, img]
known_where: {category: [context, compatibility, configuration]}
derive:
  asked: {of: $question, before: [Your answer should be, Answer yes or no]}
sample: {question: $asked, images: $img}
tasks:
  - name: context
    where: {category: context}
    pool: context
    route: [points, grounding]
    mask: $mask
    answer_type: points
    metric: point_in_mask
    metric_config: {aggregation: first_two}
  - name: compatibility
    where: {category: compatibility}
    pool: compatibility
    meaning: {form: whether_it_fits}
    route: [fit_in_space, verdict_slots]
    answer: $answer
    answer_type: boolean
  - name: configuration
    where: {category: configuration}
    pool: configuration
    route: [plan_relation, relation_zone, verdict_slots]
    answer: $answer
    answer_type: boolean
