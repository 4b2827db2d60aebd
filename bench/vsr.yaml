schema_version: provise.card.v1
name: vsr
description: Whether a statement about two objects is true. 2,195 statements.
source:
  url: https://github.com/cambridgeltl/visual-spatial-reasoning
  licence: Apache-2.0; the photos are COCO's
  how_to_get: Clone github.com/cambridgeltl/visual-spatial-reasoning, and put the COCO photos that
    it names in data/images, or name their folder with --images.
quirks:
  - This is the random split's test set. For the zero-shot one, import its file with --images DIR.
  - Left and right may be an object's own, so the model draws the area that a statement means.
official: {name: accuracy}

files: [random/test.jsonl]
image_folders: [images, trainval2017, train2017, val2017]
known_by: [image, caption, label, relation]
sample:
  question: "Is this statement true or false? $caption"
  images: $image
  answer: $label
  answer_type: boolean
  hints: {caption: $caption, relation: $relation}
tasks:
  - {name: relationship, route: [relation_zone, relationship, verdict_slots]}
