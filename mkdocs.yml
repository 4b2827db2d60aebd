# The manual as a site. `make docs` builds it, with Zensical.
site_name: ProVisE
site_description: Evaluate the spatial ability of image generators.
use_directory_urls: false  # So that the built site also opens from disk.
theme:
  font: false  # No request to a font service.
  features: [content.code.copy, navigation.footer, navigation.sections]
nav:
  - Home: README.md
  - Tutorial:
      - tutorial/1-demo.md
      - tutorial/2-real-model.md
      - tutorial/3-own-benchmark.md
      - tutorial/4-new-protocol.md
      - tutorial/5-check-the-parser.md
      - tutorial/6-tables.md
  - How to:
      - python.md
      - paper.md
      - text.md
      - rounds.md
      - local.md
      - failures.md
      - review.md
      - audit.md
      - tune.md
      - verify.md
      - genspace.md
      - aghi-qa.md
      - vtl.md
      - agreement.md
      - plugins.md
  - Reference:
      - runs.md
      - models.md
      - benchmarks.md
      - packages.md
      - synth.md
      - drawings.md
      - protocols.md
      - builder.md
      - certify.md
      - metrics.md
      - report.md
      - genspace-rules.md
      - api.md
      - glossary.md
  - Explanations:
      - real-data.md
      - reading.md
      - statistics.md
      - measurements.md
      - development.md
