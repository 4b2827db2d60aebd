"""Evaluate the spatial ability of image generators. `__all__` is all that is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from provise.core.errors import InputError, ProviseError
from provise.core.version import __version__

if TYPE_CHECKING:
    from provise import plugin
    from provise.api.benchmarks import import_
    from provise.api.building import build, freeze, tune
    from provise.api.demo import demo
    from provise.api.finished import Run
    from provise.api.grading import Grader, grader
    from provise.api.library import list_, parse
    from provise.api.protocols import certify
    from provise.api.reports import compare, report
    from provise.api.reviews import audit, review
    from provise.api.runs import export, run
    from provise.api.stored_runs import merge, rescore
    from provise.api.verification import agree, fit, verify

__all__ = [
    "Grader",
    "InputError",
    "ProviseError",
    "Run",
    "__version__",
    "agree",
    "audit",
    "build",
    "certify",
    "compare",
    "demo",
    "export",
    "fit",
    "freeze",
    "grader",
    "import_",
    "list_",
    "merge",
    "parse",
    "plugin",
    "report",
    "rescore",
    "review",
    "run",
    "tune",
    "verify",
]

# Imported on first use, so that `provise --help` does not wait for OpenCV.
_HOMES = {
    "Grader": "api.grading",
    "grader": "api.grading",
    "Run": "api.finished",
    "agree": "api.verification",
    "build": "api.building",
    "freeze": "api.building",
    "certify": "api.protocols",
    "compare": "api.reports",
    "report": "api.reports",
    "audit": "api.reviews",
    "review": "api.reviews",
    "demo": "api.demo",
    "import_": "api.benchmarks",
    "list_": "api.library",
    "parse": "api.library",
    "export": "api.runs",
    "merge": "api.stored_runs",
    "rescore": "api.stored_runs",
    "run": "api.runs",
    "tune": "api.building",
    "fit": "api.verification",
    "verify": "api.verification",
}


def __getattr__(name: str) -> Any:
    if name == "plugin":
        return import_module("provise.plugin")
    if name not in _HOMES:
        raise AttributeError(f"module 'provise' has no attribute {name!r}")
    return getattr(import_module(f"provise.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
