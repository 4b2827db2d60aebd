description: Which candidate image is most like the drawn view, by learned features.
steps:
  - {id: options, use: choices, params: {with_images: true}}
  - {id: features, use: image_features}
  - {id: views, use: compare_views}
  - {id: likenesses, use: learned_likeness}
  - {id: choice, use: closest_view}
