schema_version: provise.card.v1
name: spatial-mm
description: Where one thing is or faces, and how two things lie, in photos from the web.
source:
  url: https://github.com/FatemehShiri/Spatial-MM
  how_to_get: Get spatial_mm_one_obj.json, spatial_mm_two_obj.json and the images by the links at
    github.com/FatemehShiri/Spatial-MM. Some answers match no choice, so add --skip-invalid.
met_real_data: true
quirks:
  - It was tested on real records, but not their images.
  - It does not say which way is the front from the camera's perspective, so a heading with front or
    back among its choices is answered in slots.
official: {name: accuracy}

files: [spatial_mm_one_obj.json, spatial_mm_two_obj.json]
image_folders: [images, Spatial_MM_Obj]
known_by: [image_name, question, answer, object1, object2]
sample:
  question: $question
  images: $image_name
  answer: $answer
tasks:
  - {name: one_object, where: {object2: null}}
  - {name: two_objects}
