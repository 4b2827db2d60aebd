schema_version: provise.card.v1
name: countbenchqa
description: How many of a thing a picture from the web shows.
source:
  url: https://huggingface.co/datasets/vikhyatk/CountBenchQA
  licence: unknown; see its page
  hub: vikhyatk/CountBenchQA
  download: ["*test*.parquet"]
quirks:
  - The caption in `text` gives the count away, so no model sees it.
official: {name: accuracy}

files: ["*.parquet"]
known_by: [text, question, number]
sample:
  question: $question
  images: $image
  answer: $number
  answer_type: integer
tasks:
  - {name: counting, route: counting}
