name: person
prompt: "{{ question }}"
parser:
  steps:
    - {id: portrait, use: portrait}
    - {id: judged, use: judge_person}
    - {id: measured, use: classical_features, inputs: {portrait: judged}}
    - id: fitted
      use: fitted_ratings
      inputs: {portrait: measured}
      params:
        heads:
          quality: {weights: {judge_quality: 0.5}, intercept: 1, penalty: 1, low: 0, high: 5}
    - {id: kept, use: kept_features, inputs: {portrait: judged}}
    - {id: answer, use: person_rating, inputs: {portrait: fitted}}
