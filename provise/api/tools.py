"""What `run` and `verify` share when a verification tool scores the images."""

import logging
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.engine.plan import Plan
from provise.engine.run import Addendum
from provise.store.run_folder import RunFolder
from provise.verifiers.tools import tool_figures
from provise.verifiers.vtl.semantic import SemanticScores

log = logging.getLogger(__name__)


def only_for(owner: str, tool: str | None, **options: object) -> None:
    for name, value in options.items():
        if value is not None and tool != owner:
            raise InputError(f"--{name} is only for {owner}. Leave it out.")


def addendum(semantic: Path | None = None) -> Addendum:
    """The table is read now, so that a fault in it shows before anything is paid for."""
    scores = SemanticScores.read(semantic) if semantic else None

    def figures(folder: RunFolder) -> dict[str, Any]:
        found = tool_figures(folder)
        return found | scores.figures(folder.scores()) if scores else found

    return figures


def warn_if_unscorable(plan: Plan) -> None:
    lacks: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for item in plan.items.values() if plan.benchmark.tool else ():
        if reason := item.unscorable:
            lacks[reason][item.sample.question.task] += 1
    for reason, tasks in lacks.items():
        log.warning("%d images of %s stay unscored: %s.", tasks.total(), ", ".join(tasks), reason)
