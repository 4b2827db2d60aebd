schema_version: provise.card.v1
name: roboafford
description: Points on an object, on its working part, or in free space. 338 questions.
source:
  url: https://github.com/tyb197/RoboAfford
  licence: CC BY 4.0, as reported
  hub: tyb197/RoboAfford-Eval
met_real_data: true
quirks:
  - The mask is the truth, since most listed free-space points miss their own mask.
differs:
  - RoboAfford's own scorer leaves missing predictions out of the mean. Here no answer scores 0.
official: {name: mean over questions}

files: [annotations_normxy.json]
known_by: [category, question, answer, img, mask]
known_where: {category: [object affordance, object reference, spatial affordance]}
derive:
  asked: {of: $question, before: Your answer should be}
sample:
  question: $asked
  images: images/$img
  mask: masks/$mask
  answer_type: points
  metric: point_in_mask
  metric_config: {aggregation: mean}
tasks:
  - {name: object_affordance, where: {category: object affordance}, route: points}
  - {name: object_reference, where: {category: object reference}, route: points}
  - {name: spatial_affordance, where: {category: spatial affordance}, route: points}
