description: Which candidate image is most like the drawn view.
steps:
  - {id: options, use: choices, params: {with_images: true}}
  - {id: likenesses, use: compare_views}
  - {id: choice, use: closest_view}
