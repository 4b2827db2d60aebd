description: The choice with the longest bar, or the shortest.
steps:
  - {id: options, use: choices, params: {at_most: 6}}
  - {id: wanted, use: wanted_extreme}
  - {id: scene, use: align, params: {shows: anything}}
  - {id: bars, use: measure_bars, params: {colours: [$bar1, $bar2, $bar3, $bar4, $bar5, $bar6]}}
  - {id: choice, use: extreme_bar}
