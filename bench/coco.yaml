schema_version: provise.card.v1
name: coco
description: Counting, grounding and mask questions made from any COCO-format instance annotations.
source:
  url: https://cocodataset.org
  licence: that of your annotations and photos
  how_to_get: Put an instances JSON file and its images in one folder.
met_real_data: true
quirks:
  - The questions are made here, so there is no official figure.
  - Every annotated instance counts, however small. A category with a crowd region is not counted.
  - Instances with no outline are counted, and a lone one is asked for by its box.

layout: instances
image_folders: [images, val2017, train2017, val2014, train2014, data]
skip:
  - {where: {count: 0}, reason: the image has no annotation}
sample: {images: $image, geometry: {instances: $instances}}
match: every
tasks:
  - name: counting
    where: {crowd: false}
    route: counting
    id: counting-$image_id-$category_id
    question: How many instances of "$category" are in the image?
    answer: $count
    answer_type: integer
  - name: grounding
    where: {count: 1, crowd: false, shape: outline}
    route: grounding
    id: grounding-$image_id-$category_id
    question: Point to the $category.
    mask: $region
    answer_type: points
    metric: point_in_mask
  - name: box
    where: {count: 1, crowd: false, shape: box}
    route: box
    id: box-$image_id-$category_id
    question: Draw a box around the $category.
    answer: $box
    answer_type: bbox
    box: xywh
    scale: pixels
    metric: bbox_iou
  - name: segmentation
    where: {shape: outline}
    route: affordance
    id: segmentation-$image_id-$category_id
    question: Mark every $category in the image.
    mask: $region
    answer_type: mask
    metric: mask_iou
