schema_version: provise.card.v1
name: cv-bench
description: Counts and relations in 2D, and depth and distance in 3D.
source:
  url: https://huggingface.co/datasets/nyu-visionx/CV-Bench
  licence: Apache-2.0
  hub: nyu-visionx/CV-Bench
  download: &files [test_2d.parquet, test_3d.parquet]
quirks:
  - Tasks are split by their source, which the official figure needs. lmms-eval reports plain accuracy.
  - The boxes of a depth question are read from its image. Where they are not clear, a plan is drawn.
official:
  name: mean of 2D and 3D accuracy
  mean_of: [[ADE20K, COCO], Omni3D]

files: *files
known_by: [idx, type, task, source, prompt, choices, answer]
derive:
  asked: {of: $prompt, before: [Select from the following, "\n(A)"]}
sample:
  id: $type-$idx
  question: $asked
  images: $image
  choices: $choices
  answer: $answer
  answer_is: label
tasks:
  - name: count_$source
    where: {task: Count}
    pool: $source
    level: $type
    meaning: {form: how_many}
    route: [counting, counting_choice, choice_slots]
  - name: relation_$source
    where: {task: Relation}
    pool: $source
    level: $type
    route: [relation_choice, plan_view, choice_slots]
  - name: depth_$source
    where: {task: Depth}
    pool: $source
    level: $type
    option_boxes: drawn
    meaning: {form: depth}
    route: [depth_boxes, plan_distances, choice_slots]
  - name: distance_$source
    where: {task: Distance}
    pool: $source
    level: $type
    route: [plan_distances, choice_slots]
