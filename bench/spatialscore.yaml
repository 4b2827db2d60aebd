schema_version: provise.card.v1
name: spatialscore
description: Questions from a dozen spatial benchmarks, in eight categories.
source:
  url: https://github.com/haoningwu3639/SpatialScore
  licence: MIT; the images are their sources'
  how_to_get: Get SpatialScore-Hard.json or SpatialScore.json, and the folder dataset/ of images, by
    the links at github.com/haoningwu3639/SpatialScore.
met_real_data: true
differs:
  - Counts must be exact here, and measures within a relative error. VSI-Bench's own figure for both
    is the mean relative accuracy, which is the metric mra.
  - Each question is asked once, and not in every order of its choices as 3DSRBench's own figure is.
quirks:
  - It was tested on real records of the hard split, but not their images.
  - Each category mixes many sorts of question, so none has a route. Use --by source for its sources.
official: {name: mean over questions}

files: [SpatialScore-Hard.json]
known_by: [index, category, subcategory, question_type, question, answer, img_paths, source]
sample:
  id: $index
  question: $question
  images: $img_paths
  answer: $answer
tasks:
  - {name: $category}
