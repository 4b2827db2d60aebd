schema_version: provise.card.v1
name: omnispatial
description: Dynamics, interaction, logic and perspective taking. 1,533 questions.
source:
  url: https://github.com/qizekun/OmniSpatial
  licence: CC BY-NC 4.0
  hub: qizekun/OmniSpatial
  download: [OmniSpatial-test.zip]
differs:
  - OmniSpatial's own scorer turns an unparsed reply into "A". Here it scores 0.
quirks:
  - The official figure is a mean of five runs, which is --repeats 5.
  - A question whose choices are only in its image is offered A to D.
  - Each task mixes many sorts of question, so none has a route, and the router goes by their meaning.
official: {name: accuracy}

files: [data.json]
known_by: [id, question, options, answer, task_type, sub_task_type]
derive:
  photo: {of: $id, before: _}
sample:
  id: $task_type-$id
  question: $question
  images: $task_type/$photo.png
  choices: $options
  answer: $answer
  answer_is: index_from_0
tasks:
  - name: $sub_task_type
    where: {options: null}
    choices: [A, B, C, D]
    level: $task_type
  - {name: $sub_task_type, level: $task_type}
