schema_version: provise.card.v1
name: viewspatial-bench
description: Directions and headings, as the camera sees them and as a person in the scene does.
source:
  url: https://github.com/ZJU-REAL/ViewSpatial-Bench
  licence: Apache-2.0; the photos are COCO's and ScanNet's
  hub: lidingm/ViewSpatial-Bench
met_real_data: true
quirks:
  - It was tested on real records, but not their images. If the download holds them in zip files, unpack
    those and name the folder with --images.
  - 300 questions have 17 to 32 views, which is more than some models take.
official: {name: mean over questions}

files: [ViewSpatial-Bench.json]
known_by: [question_type, image_path, question, answer, choices]
known_where:
  question_type:
    - &camera_place Camera perspective - Relative Direction
    - &camera_heading Camera perspective - Object View Orientation
    - &person_place Person perspective - Relative Direction
    - &person_heading Person perspective - Object View Orientation
    - &simulated Person perspective - Scene Simulation Relative Direction
derive:
  listed: {of: $choices, split: "\n"}
sample:
  question: $question
  images: $image_path
  choices: $listed
  answer: $answer
tasks:
  - name: camera_direction
    where: {question_type: *camera_place}
    level: camera
    route: &place [plan_view, choice_slots]
  - name: camera_orientation
    where: {question_type: *camera_heading}
    level: camera
    route: &heading [plan_heading, choice_slots]
  - {name: person_direction, where: {question_type: *person_place}, level: person, route: *place}
  - name: person_orientation
    where: {question_type: *person_heading}
    level: person
    meaning: {form: heading, subject: &you the person or animal in the question, viewer: *you}
    route: *heading
  - {name: scene_simulation, where: {question_type: *simulated}, level: person, route: *place}
