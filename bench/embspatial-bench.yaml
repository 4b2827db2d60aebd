schema_version: provise.card.v1
name: embspatial-bench
description: Six spatial relations in indoor scenes, seen by an agent. 3,640 questions.
source:
  url: https://github.com/mengfeidu/EmbSpatial-Bench
  licence: CC BY 4.0
  hub: Phineas476/EmbSpatial-Bench
  download: [embspatial_bench.json]
quirks:
  - The objects' boxes follow no one documented convention, so they are not used, and every task is
    answered in slots.
official: {name: accuracy}

files: [embspatial_bench.json]
known_by: [data_source, question_id, question, relation, image, answer_options, answer]
sample:
  id: $data_source-$question_id
  question: $question
  images: $image
  choices: $answer_options
  answer: $answer
  answer_is: index_from_0
tasks:
  - {name: $relation, route: choice_slots}
