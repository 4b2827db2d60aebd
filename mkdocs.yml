# The manual as a site. `make docs` builds it, with Zensical.
site_name: ProVisE
site_description: Evaluate the spatial ability of image generators.
use_directory_urls: false  # So that the built site also opens from disk.
theme:
  font: false  # No request to a font service.
  features: [content.code.copy, navigation.footer, navigation.sections]
nav:
  - Home: README.md
  - Start here:
      - tutorial.md
      - publishing.md
      - study.md
      - glossary.md
  - Running:
      - runs.md
      - python.md
      - api.md
  - Models:
      - models.md
      - local.md
      - text.md
      - rounds.md
  - Data:
      - benchmarks.md
      - packages.md
      - synth.md
  - Protocols:
      - drawings.md
      - protocols.md
      - paper.md
      - new-protocol.md
      - builder.md
      - certify.md
      - tune.md
  - Results:
      - report.md
      - statistics.md
      - faithful.md
      - metrics.md
  - Checking the parser:
      - review.md
      - audit.md
      - reading.md
  - Scoring existing images:
      - verify.md
      - genspace.md
      - genspace-rules.md
      - aghi-qa.md
      - vtl.md
  - Evidence:
      - real-data.md
      - measurements.md
  - Extending:
      - plugins.md
      - development.md
