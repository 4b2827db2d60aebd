"""What each verification tool adds to a run: a row for each image, and figures over them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from provise.core.samples import Sample
from provise.parsers.composition import Kernel
from provise.parsers.genspace import Instruction
from provise.parsers.people import Portrait
from provise.store.records import Result
from provise.store.run_folder import RunFolder
from provise.verifiers.aghi_qa import figures as aghi_qa
from provise.verifiers.genspace import figures as genspace
from provise.verifiers.sheets import Row, Sheet, Summaries
from provise.verifiers.vtl import figures as vtl
from provise.verifiers.vtl import tables as vtl_tables


@dataclass(frozen=True)
class Tool:
    title: str
    about: str
    step: type  # What one step of any protocol for this tool gives.
    columns: Callable[[Sample, Result], Row]
    figures: Callable[[Sequence[Row], RunFolder], dict[str, Any]]
    sheets: Callable[[Summaries], Iterator[Sheet]]


TOOLS = {
    "genspace": Tool(
        "GenSpace", genspace.ABOUT, Instruction, genspace.columns, genspace.figures, genspace.sheets
    ),
    "aghi-qa": Tool(
        "AGHI-QA", aghi_qa.ABOUT, Portrait, aghi_qa.columns, aghi_qa.figures, aghi_qa.sheets
    ),
    "vtl": Tool("VTL", vtl.ABOUT, Kernel, vtl.columns, vtl.figures, vtl_tables.sheets),
}


def tool_figures(folder: RunFolder) -> dict[str, Any]:
    """Write `scores.jsonl`, and give the summary's further keys; none, for a run of no tool."""
    record = folder.record()
    if record.tool is None:
        return {}
    tool = TOOLS[record.tool]

    def row(sample: Sample, result: Result) -> Row:
        return {
            "id": result.id,
            "repeat": result.repeat,
            "image": sample.metadata.get("image", result.id),
            "generator": sample.metadata.get("generator", record.model.spec),
            "task": result.task,
            "repeat_of": sample.metadata.get("repeat_of", result.id),
            "prompt": result.prompt,
            "outcome": result.outcome,
            **tool.columns(sample, result),
            "reason": result.reason,
            "reply": result.reply,
        }

    asked = (sample for sample in folder.samples() for _ in range(record.repeats))
    rows = [row(*pair) for pair in zip(asked, folder.results(), strict=True)]
    folder.write_scores(rows)
    return {"tool": record.tool, "about": tool.about, **tool.figures(rows, folder)}
