schema_version: provise.card.v1
name: spatialgen-bench
description: The ProVisE paper's benchmark. 470 questions in 14 tasks.
source:
  url: https://huggingface.co/datasets/wx91726/SpatialGen-Bench
  licence: unknown; see its page
  hub: wx91726/SpatialGen-Bench
quirks:
  - The card was not tested on the real download. It takes every form that the authors' reader takes.
  - The prompts are ours. To compare with the paper's table, give its authors' own as --protocols.
  - A trajectory counts as a success or not, as in the paper's table, and not as 1 minus its distance.
  - The paper has a judge read size and feasibility. Here they are bars and outlines where the wording
    allows, and otherwise slots. For its drawings, pass --route size=size --route
    feasibility=feasibility and a --judge.

layout: package
files: [data.jsonl, "data/*.parquet"]
image_folders: [assets]
known_by: [id, task, question, answer]
known_where: {benchmark: [SpatialGen-Bench, SpatialGenBench]}
tasks:
  - {where: {task: counting}, route: counting}
  - {where: {task: depth}, meaning: {form: depth}, route: [depth, depth_points, depth_circled]}
  - {where: {task: orientation}, route: orientation}
  - {where: {task: size}, route: [size_bars, choice_slots]}
  - {where: {task: grounding}, route: grounding}
  - where: {task: relationship}
    meaning: {form: claim}
    route: [relationship, relation_zone, verdict_slots]
  - {where: {task: perspective}, route: perspective}
  - {where: {task: mental_modeling}, route: mental_modeling}
  - {where: {task: multihop}, route: multihop}
  - {where: {task: prediction}, route: prediction}
  - {where: {task: feasibility}, route: [fit_in_space, verdict_slots]}
  - {where: {task: affordance}, route: affordance}
  - {where: {task: navigation}, route: navigation}
  - {where: {task: trajectory}, route: trajectory}
