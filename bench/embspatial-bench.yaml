schema_version: provise.card.v1
name: embspatial-bench
description: Six spatial relations in indoor scenes, seen by an agent. 3,640 questions.
source:
  url: https://github.com/mengfeidu/EmbSpatial-Bench
  licence: CC BY 4.0
  hub: Phineas476/EmbSpatial-Bench
  download: [embspatial_bench.json]
quirks:
  - The boxes' convention is undocumented. As the published examples suggest, mp3d's are taken as
    xywh and ai2thor's as xyxy. ScanNet's are not used, nor is any that lies outside its image.
official: {name: accuracy}

files: [embspatial_bench.json]
known_by: [data_source, question_id, question, relation, image, answer_options, answer]
derive:
  wanted: {of: $relation, map: {close: nearest, far: farthest}}
  end: {of: $relation, map: {close: least, far: most}}
sample:
  id: $data_source-$question_id
  question: $question
  images: $image
  choices: $answer_options
  answer: $answer
  answer_is: index_from_0
  scale: pixels
tasks:
  - name: $relation
    where: {relation: [close, far], data_source: mp3d}
    option_boxes: $objects
    box: xywh
    hints: {compare: $wanted}
    meaning: &depth {form: depth, extreme: $end}
    route: &distances [depth_boxes, plan_distances, choice_slots]
  - name: $relation
    where: {relation: [close, far], data_source: ai2thor}
    option_boxes: $objects
    box: xyxy
    hints: {compare: $wanted}
    meaning: *depth
    route: *distances
  - {name: $relation, where: {relation: [close, far]}, meaning: *depth, route: *distances}
  - {name: $relation, meaning: {form: place}, route: [relation_choice, relation_sides, choice_slots]}
