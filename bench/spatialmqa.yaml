schema_version: provise.card.v1
name: spatialmqa
description: Six relations in COCO photos, seen from outside the scene or from within it.
source:
  url: https://github.com/ziyan-xiaoyu/SpatialMQA
  licence: Apache-2.0; the photos are COCO's
  hub: liuziyan/SpatialMQA
met_real_data: true
quirks:
  - It was tested on real records, but not their images.
  - Its fields are too common to know it by, so give --card spatialmqa.
official: {name: accuracy}

files: [test.jsonl]
image_folders: [images, test2017, COCO2017, COCO2017/test2017, relevant_images, Dataset/COCO2017]
sample:
  question: $question
  images: $image
  choices: $options
  answer: $answer
  answer_is: text
tasks:
  - {name: relation, route: [relation_choice, plan_view, choice_slots]}
