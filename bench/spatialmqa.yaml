schema_version: provise.card.v1
name: spatialmqa
description: Six relations in COCO photos, seen from outside the scene or from within it.
source:
  url: https://github.com/ziyan-xiaoyu/SpatialMQA
  licence: Apache-2.0; the photos are COCO's
  how_to_get: Get test.jsonl from github.com/ziyan-xiaoyu/SpatialMQA and the COCO photos that it
    names, and import it with --card spatialmqa --images DIR.
met_real_data: true
quirks:
  - It has met real records, but not their images.
  - Its fields are too common to know it by, so give --card spatialmqa.

files: [test.jsonl]
image_folders: [images, test2017]
sample:
  question: $question
  images: $image
  choices: $options
  answer: $answer
  answer_is: text
tasks:
  - {name: relation, route: [relation_choice, plan_heading, plan_view, choice_slots]}
