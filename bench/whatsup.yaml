schema_version: provise.card.v1
name: whatsup
description: What'sUp's places and relations, as the questions that AdaptVis asks of them.
source:
  url: https://github.com/shiqichen17/AdaptVis
  how_to_get: Get the question files from github.com/shiqichen17/AdaptVis and What'sUp's images, and
    write one table with each record's `question`, `answer`, `image` and `subset`.
met_real_data: true
differs:
  - What'sUp itself has a model pick one of several captions. These are AdaptVis's questions.
quirks:
  - It was tested on real records, but not their images.
  - Its fields are too common to know it by, so give --card whatsup.

files: [whatsup.jsonl]
sample:
  question: $question
  images: $image
  answer: $answer
tasks:
  - {name: $subset}
