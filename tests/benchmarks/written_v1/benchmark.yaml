schema_version: provise.benchmark.v1
benchmark: sat
routes: {ego: choice_slots}
levels: {}
official: {name: accuracy, mean_of: all}
pools: {ego: all}
