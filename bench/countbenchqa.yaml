schema_version: provise.card.v1
name: countbenchqa
description: How many of a thing a picture from the web shows.
source:
  url: https://huggingface.co/datasets/vikhyatk/CountBenchQA
  licence: unknown; see its page
  how_to_get: Download the table from its page, and import it.
quirks:
  - The caption in `text` gives the count away, so no model sees it.

files: ["*.parquet"]
known_by: [text, question, number]
sample:
  question: $question
  images: $image
  answer: $number
  answer_type: integer
tasks:
  - {name: counting, route: counting}
