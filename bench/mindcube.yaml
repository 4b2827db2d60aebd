schema_version: provise.card.v1
name: mindcube
description: Moves of the camera, and where things are, from two to four views of a scene.
source:
  url: https://github.com/mll-lab-nu/MindCube
  licence: MIT
  hub: MLL-Lab/MindCube
  download: [data.zip]
quirks:
  - This is tinybench, the 1,050 held-out questions. MindCube.jsonl holds training questions too.
  - A task is the setting that an id starts with. Ids that start with aroundnew belong to around.
  - Its questions describe moves between views, which no rule accounts for, so they are answered in
    slots unless --agent confirms a drawing.
official: {name: mean over questions}

files: [MindCube_tinybench.jsonl]
known_by: [id, category, type, question, images, gt_answer]
derive:
  setting:
    of: $id
    before: _
    map: {among: among, around: around, aroundnew: around, rotation: rotation, translation: translation}
skip:
  - {where: {setting: translation}, reason: the official figure leaves translation out}
sample:
  id: $id
  question: $question
  images: $images
  answer: $gt_answer
tasks:
  - {name: $setting}
