format: provise.protocol.v1
name: fitted_scorer
description: A ridge head on image features, fitted to a user's ratings.
shows: state
tasks: [people]
metrics: []
hints: {}
marks: {}
prompt: '{{ question }}'
parser:
  description: ''
  steps:
  - id: portrait
    use: portrait
    inputs: {drawn: drawn}
    params: {}
  - id: classical_features
    use: classical_features
    inputs: {portrait: portrait}
    params: {}
  - id: fitted_ratings
    use: fitted_ratings
    inputs: {portrait: classical_features}
    params:
      heads:
        quality:
          weights: {blockiness_16: -0.2188178098090858, blockiness_2: -0.09242319537256195, blockiness_32: 0.16234510150545675,
            blockiness_4: -0.4475991129077182, blockiness_64: 0.1784057159663108, blockiness_8: 0.21884281480032577,
            clipping: 0.0, colour_noise: 0.33435821093979945, colour_noise_log: 0.36530100087797734,
            colourfulness: 3.715191211602878, contrast: -0.9827696315694916, detail_fine: 0.2747372956860102,
            detail_finest: -0.1329387566630096, detail_medium: 0.9731445221744562, edge_softness_coarse: -3.2457661419279438,
            edge_softness_fine: -0.559792028114112, edge_softness_finest: 0.11245755567682432, edge_softness_medium: -1.607426748757639,
            edge_strength: 0.28542403686580314, exposure: -7.165395178283691, flat_blocks: -0.22154456777526865,
            noise: -0.5127562169124157, noise_log: -0.6442749012140873, normalised_correlation: 0.0018210233191799099,
            normalised_shape: -0.13839074011080313, normalised_spread: 2.383331599842627}
          intercept: 8.236341141364704
          penalty: 0.0001
          low: 1.0
          high: 5.0
  - id: person_rating
    use: person_rating
    inputs: {portrait: fitted_ratings}
    params: {name: quality}
frozen:
  rationale: 'Fitted to 15 ratings. SRCC on held-out images: 0.920.'
  components: {portrait: 1, classical_features: 1, fitted_ratings: 1, person_rating: 1}
  metrics: {in_range: 1, numeric_relative_error: 1, unverified: 1}
  digest: fb7db80a89ec6752b7e9c1add60f662b68a9c4a219824103196748ee72640ce3
  checksum: 7fa52ab04753344daab5d692618ee1cbef10e8af62c8c3c34580e55ee2b0dbb7
