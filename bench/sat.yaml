schema_version: provise.card.v1
name: sat
description: Motion of the camera and of objects, on one or two real photos. 150 questions, each asked twice.
source:
  url: https://huggingface.co/datasets/array/SAT
  licence: MIT
  hub: array/SAT
  download: [SAT_test.parquet]
quirks:
  - As officially, each question is asked with its choices in both orders.
  - Most of its questions are about motion between frames, and are answered in slots.
official: {name: accuracy}

files: [SAT_test.parquet]
known_by: [image_bytes, question, answers, correct_answer, question_type]
sample:
  question: $question
  images: $image_bytes
  choices: $answers
  both_orders: true
  answer: $correct_answer
  answer_is: text
tasks:
  - {name: $question_type}
