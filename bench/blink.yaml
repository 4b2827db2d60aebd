schema_version: provise.card.v1
name: blink
description: The five spatial tasks of BLINK's validation split.
source:
  url: https://github.com/zeyofu/BLINK_Benchmark
  licence: Apache-2.0
  hub: BLINK-Benchmark/BLINK
  download: &files
    - Counting/val*.parquet
    - Multi-view_Reasoning/val*.parquet
    - Object_Localization/val*.parquet
    - Relative_Depth/val*.parquet
    - Spatial_Relation/val*.parquet
met_real_data: true
differs:
  - BLINK's own figure is the mean of all 14 tasks. `overall` is the same mean of these five.
quirks:
  - Only the depth and relation tasks were tested on real records and images.

files: *files
known_by: [idx, sub_task, prompt, choices, answer, image_1]
skip:
  - {where: {answer: hidden}, reason: the test split's answers are withheld}
derive:
  asked: {of: $prompt, before: Select from the following}
sample:
  id: $idx
  question: $asked
  images: [$image_1, $image_2, $image_3, $image_4]
  choices: $choices
  answer: $answer
  answer_is: label
tasks:
  - name: counting
    where: {sub_task: Counting}
    meaning: {form: how_many}
    route: [counting, counting_choice, choice_slots]
  - {name: multi_view_reasoning, where: {sub_task: Multi-view Reasoning}, route: choice_slots}
  - {name: object_localization, where: {sub_task: Object Localization}, route: choice_slots}
  - {name: relative_depth, where: {sub_task: Relative Depth}, route: depth_circled}
  - name: spatial_relation
    where: {sub_task: Spatial Relation}
    route: [relation_zone, relationship, verdict_slots]
