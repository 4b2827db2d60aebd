"""A seeded benchmark of the 14 SpatialGen-Bench tasks, rendered on demand with exact truth."""

from provise.benchmarks.synth.package import TASKS, write_package

__all__ = ["TASKS", "write_package"]
