# What the paper's authors published about SpatialGen-Bench.
benchmark: spatialgenbench  # Its name, in lower-case letters and digits.
source: >-
  "Show, Don't Tell" (Wang, Yao, Pan, Zhou, Liu, Zhang and Zhang, arXiv 2607.21072), from the table
  on its project page
judge: gpt-5.4  # The `parser_model` of their artifact.
# `rules` is `Task.digest` in their artifact `spatialgen_bench`, at commit 76b1645.
tasks:
  counting: {samples: 40, rules: 'f1148bb1f0083dce'}
  depth: {samples: 30, rules: '1a873e7135704a9e'}
  orientation: {samples: 40, rules: 'ad8f457526005f74'}
  size: {samples: 35, rules: '9103949f7d62961a'}
  grounding: {samples: 35, rules: 'eff55bbe8e3fe5f5'}
  relationship: {samples: 35, rules: 'c23f990fd770fec8'}
  perspective: {samples: 35, rules: '6097fdcaded26355'}
  mental_modeling: {samples: 35, rules: 'ad56e4329bf96492'}
  multihop: {samples: 30, rules: '7786870f7c7c8dd3'}
  prediction: {samples: 25, rules: '820f28973ef374c8'}
  feasibility: {samples: 35, rules: 'dd81df269366c235'}
  affordance: {samples: 35, rules: 'aeb45b4481bb3ae3'}
  navigation: {samples: 30, rules: 'a40f742e50aeedfd'}
  trajectory: {samples: 30, rules: 'c1dd2c8c047d2d12'}
other_rules:  # The same, for the tasks of their other artifacts.
  embspatial_agentic: ['72c761242f730153']
  omnispatial_agentic: ['236301eaa968adec', '43dbd80e0644e9cc', '4c8df8c63f350d2f', '6341c20d394e3715', 'a68f1161ef1901c9']
  q_spatial_plus_agentic: ['43354170f22a7312']
  roboafford_eval_agentic: ['5ab803f63611f21d']
  robospatial_home_agentic: ['dd9f9047ea47a457', 'eff55bbe8e3fe5f5']
  sat_agentic: ['1b2657f3ca6d3ce6', '66f9558c032db261', 'dd9f9047ea47a457', 'ded126043e30b612', 'e45eb19cdd9b4f14']
differences:  # Between any run of ours and these rows.
  - The data is known by its name and each task's size. Its contents were not compared.
  - >-
    The readers are ours, written from the authors' rules. They were compared with their code on
    painted drawings, and not on a generator's.
  - >-
    The published prediction scores give partial credit, by a rule that is not published. Ours are
    the share correct, as in the authors' code.
  - >-
    Where a depth question gives no coordinates, the authors ask a VLM for its two points. We find
    their circles in the source.
columns: [overall, perception, understanding, reasoning, interaction]
rows:
  - [People, people, [87.79, 97.41, 85.71, 77.92, 87.60]]
  - [Qwen3.8 Max, text model, [81.74, 92.20, 72.14, 78.05, 84.29]]
  - [Claude Fable 5, text model, [81.26, 89.61, 70.71, 82.64, 82.83]]
  - [GPT-5.6 Sol, text model, [80.98, 85.24, 70.71, 85.36, 84.62]]
  - [Kimi K3, text model, [63.36, 81.16, 50.00, 53.49, 67.33]]
  - [GPT-5.4, text model, [61.04, 74.61, 44.29, 56.64, 69.70]]
  - [Cosmos3-Nano, text model, [60.17, 76.82, 45.00, 55.20, 63.15]]
  - [Claude Opus 4.8, text model, [57.79, 81.55, 45.71, 49.42, 50.56]]
  - [GPT-5 Image 2, generator, [54.49, 69.58, 47.14, 41.83, 56.80]]
  - [BAGEL-7B-MoT, text model, [54.03, 76.82, 43.57, 47.00, 44.60]]
  - [RynnBrain-8B, text model, [51.15, 67.05, 45.71, 44.21, 44.13]]
  - [Nano Banana 2, generator, [48.63, 72.92, 42.14, 24.92, 48.61]]
  - [RoboBrain2.5-8B-NV, text model, [47.43, 58.39, 34.29, 47.76, 50.03]]
  - [SenseNova-Vision-7B-MoT, text model, [46.78, 54.40, 43.57, 40.85, 46.83]]
  - [InternVL3.5-8B, text model, [46.25, 51.70, 36.43, 62.45, 35.87]]
  - [SpaceR, text model, [45.84, 61.04, 31.43, 53.24, 37.38]]
  - [SpatioLM-Understanding, text model, [45.26, 49.17, 46.43, 54.73, 29.05]]
  - [SpaceOm, text model, [44.76, 59.23, 40.00, 43.78, 32.78]]
  - [LLaVA-OV-1.5-8B, text model, [44.64, 54.23, 37.86, 39.97, 45.56]]
  - [SpatialThinker-3B, text model, [44.62, 57.65, 41.43, 39.75, 36.37]]
  - [Qwen3-VL-8B, text model, [44.50, 59.79, 37.14, 47.00, 31.43]]
  - [GEM-2B, text model, [43.65, 56.70, 43.57, 39.70, 30.32]]
  - [Cambrian-S-7B, text model, [42.55, 68.01, 21.43, 47.09, 32.22]]
  - [GLM-4.6V-Flash, text model, [40.96, 56.28, 45.71, 29.75, 25.42]]
  - [GPT-5 Image Mini, generator, [40.00, 64.40, 33.57, 26.89, 29.13]]
  - [Seedream 4.5, generator, [38.13, 51.43, 35.71, 28.69, 33.04]]
  - [VLM-3R-7B, text model, [36.90, 56.19, 21.43, 37.52, 31.21]]
  - [JoyAI-Image, generator, [35.28, 41.90, 35.00, 19.50, 42.61]]
  - ["FLUX.2 [klein] 9B", generator, [33.58, 47.68, 26.43, 22.80, 35.09]]
  - [Spatial-MLLM, text model, [32.82, 32.77, 30.00, 32.97, 36.51]]
  - [SenseNova-Vision-7B-MoT, generator, [32.70, 32.44, 45.71, 12.44, 35.93]]
  - [SpatialRGPT-8B, text model, [31.72, 38.90, 27.86, 29.47, 29.52]]
  - [Janus-Pro-7B, text model, [31.58, 39.20, 26.43, 35.75, 24.13]]
  - ["FLUX.2 [klein] 4B", generator, [28.84, 41.93, 27.14, 14.11, 28.37]]
  - [Janus-1.3B, text model, [28.59, 39.43, 28.57, 31.62, 11.11]]
  - [SpatialBot-3B, text model, [27.99, 33.13, 32.86, 31.85, 10.79]]
  - [OmniGen-v1, generator, [26.72, 29.85, 25.00, 26.36, 25.21]]
  - [Qwen-Image-Edit-2511, generator, [26.44, 30.65, 24.29, 29.69, 20.47]]
  - [BAGEL-7B-MoT, generator, [25.44, 27.38, 23.57, 24.44, 26.32]]
