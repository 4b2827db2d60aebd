schema_version: provise.card.v1
name: mindcube
description: Moves of the camera, and where things are, from two to four views of a scene.
source:
  url: https://github.com/mll-lab-nu/MindCube
  licence: unknown; see its page
  how_to_get: Get its data by the links at github.com/mll-lab-nu/MindCube, and import one of the
    JSON Lines files, with other_all_image/ beside or above it.
quirks:
  - A task is the setting that an id starts with, such as rotation or around.
  - A question whose choices are things, and not directions, is answered in slots.

files: [MindCube.jsonl]
known_by: [id, category, type, question, images, gt_answer]
derive:
  setting: {of: $id, before: _}
sample:
  id: $id
  question: $question
  images: $images
  answer: $gt_answer
tasks:
  - {name: $setting, route: [plan_heading, plan_view, choice_slots]}
