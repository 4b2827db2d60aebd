"""What must be said wherever the score of a system with rounds, a vote or a planner is shown."""

from collections.abc import Iterator, Mapping
from typing import Any

from provise.reports.formats import dollars, number, span

OPTIMISTIC = (
    "These figures are optimistic: what scored the images also gave the feedback on them. For "
    "independent ones, use `provise rescore RUN --judge SPEC` with a judge that took no part."
)


def system_notes(summary: Mapping[str, Any]) -> Iterator[str]:
    """There are none for a single attempt."""
    if not (system := summary.get("system")):
        return
    yield f"This is a system ({system['label']}), and is not ranked with single attempts."
    if summary["optimistic"]:
        yield OPTIMISTIC
    if declined := system.get("planner_declined"):
        total = system["planner_decisions"]
        yield (
            f"The planner declined {declined} of its {total} requests, as when a provider filters "
            + (
                "them. So this is a score with no planner."
                if declined == total
                else "them. Those rounds went on without it."
            )
        )
    if system["mean_rounds"] is None:
        return
    if summary["first_round_overall"] is not None:
        ends = span(summary["first_round_overall_interval"])
        first = number(summary["first_round_overall"]) + (f" ({ends})" if ends else "")
        yield f"Its first attempts alone score {first}."
    used = f"It made {system['drawings']} attempts, in {system['mean_rounds']:.2f} rounds a sample"
    if summary["cost"] is not None:
        used += f", for {dollars(summary['cost'])}"
        used += f"; the first attempts cost {dollars(system['first_round_cost'])}"
    yield f"{used}."
    yield (
        f"Readable and passing every check: {number(system['first_round_passed_share'])}% at "
        f"first, and {number(system['passed_share'])}% in the end."
    )
    if told := system["answered_by"]["planner"]:
        yield f"The planner gave {told} of the final answers in words."
    if system["coverage"]:
        steps = (
            f"{step['agreement']:.0%} or more, {number(step['accuracy'])}% right of "
            f"{step['coverage']:.0f}% of the answers"
            for step in system["coverage"]
        )
        yield f"By the vote's agreement: {'; '.join(steps)}."
    if system["cut_short"]:
        yield (
            f"As they are now read, {system['cut_short']} samples would have had another round. "
            "It was never drawn, so they are scored as they stood."
        )
