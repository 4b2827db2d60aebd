"""What must be said wherever the score of a system with rounds, a vote or a planner is shown."""

from collections.abc import Iterator, Mapping
from typing import Any

from provise.reports.formats import dollars, number, with_span

OPTIMISTIC = (
    "These figures are optimistic: one scorer both gave feedback on the images and scored them. "
    "For independent figures, use `provise rescore RUN --judge SPEC` with another judge."
)


def system_notes(summary: Mapping[str, Any]) -> Iterator[str]:
    """There are none for a single attempt."""
    if not (system := summary.get("system")):
        return
    yield f"This is a system ({system['label']}), so it is ranked apart from single attempts."
    if summary["optimistic"]:
        yield OPTIMISTIC
    if declined := system.get("planner_declined"):
        total = system["planner_decisions"]
        effect = "Those rounds went on without it."
        if declined == total:
            effect = "So this is a score with no planner."
        yield f"The planner declined {declined} of its {total} requests. {effect}"
    if system["mean_rounds"] is not None:
        yield from _rounds(summary, system)


def _rounds(summary: Mapping[str, Any], system: Mapping[str, Any]) -> Iterator[str]:
    if summary["first_round_overall"] is not None:
        yield f"Its first attempts alone score {with_span(summary, 'first_round_overall')}."
    used = (
        f"It made {system['drawings']} attempts, in {system['mean_rounds']:.2f} rounds per sample"
    )
    if summary["cost"] is not None:
        used += f", for {dollars(summary['cost'])}"
        used += f"; the first attempts cost {dollars(system['first_round_cost'])}"
    yield f"{used}."
    yield (
        "The share of answers that could be read and passed every check went from "
        f"{number(system['first_round_passed_share'])}% to {number(system['passed_share'])}%."
    )
    if told := system["answered_by"]["planner"]:
        yield f"The planner gave {told} of the final answers in words."
    if system["coverage"]:
        steps = (
            f"{number(step['accuracy'])}% right where at least {step['agreement']:.0%} agrees "
            f"({step['coverage']:.0f}% of the answers)"
            for step in system["coverage"]
        )
        yield f"The vote is {'; '.join(steps)}."
    if system["cut_short"]:
        yield (
            f"With the current parser, {system['cut_short']} samples would have had another round. "
            "That round was never drawn, so they are scored without it."
        )
