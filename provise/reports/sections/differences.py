"""A leaderboard's runs compared in pairs."""

from collections.abc import Iterator

from provise.reports.compare import RunPair, compared_figures
from provise.reports.formats import difference_cells, is_clear, p_value
from provise.reports.joint_scores import Figure
from provise.reports.leaderboard import MOST_COMPARED, Leaderboard
from provise.reports.section import Section, sentence
from provise.reports.table import Cell, Line, Table, ends, rounded

_ABOUT = (
    "Two runs are compared on the same samples, which is more sensitive than comparing their "
    "intervals. A difference is clear if its p-value is below 0.05, after Holm's correction for "
    "making several tests."
)
_METHOD = "A − B is in points, on the samples that both runs answered, and p is from a paired test."
_TESTS = ("p_value", "p_value_holm", "test", "pairs", "left_out")


def _differing(pair: RunPair) -> str:
    a, b = pair.a.scores, pair.b.scores
    results = (
        result
        for result in pair.a.results
        if (own := a[result.task].get(result.id)) and b[result.task].get(result.id, own) != own
    )
    return pair.a.subset(f"scored differently from {pair.b.label}", results, pair.b)


def lead(pair: RunPair) -> str:
    """What the test of two overall scores found."""
    own = pair.found["overall"]
    if own["difference"] is None:
        return "The two runs cannot be compared overall, since a task has no answer from both."
    if not own["difference"]:
        return (
            f"{pair.a.full_label} and {pair.b.full_label} score the same on their shared samples."
        )
    first, second = (pair.a, pair.b) if own["difference"] >= 0 else (pair.b, pair.a)
    p = p_value(own.get("p_value_holm", own["p_value"]))
    return sentence(
        "{} leads {} by {}, which {} (p {}).",
        first.full_label,
        second.full_label,
        Cell(f"{abs(own['difference']):.1f} points", pair.a.link(only=_differing(pair))),
        "is a clear difference" if is_clear(own) else "could be chance",
        p.replace("<", "< ") if "<" in p else f"= {p}",
    )


def pair_names(pair: RunPair, kind: str, name: str, a: str = "a", b: str = "b") -> Cell:
    """The first cell of a line that compares two runs."""
    data = {f"model_{a}": pair.a.full_label, f"model_{b}": pair.b.full_label}
    return Cell(name, data=data | {"figure": kind, "name": name}, total=kind != "task")


def _cells(pair: RunPair, differing: str, scope: dict[str, str], own: Figure) -> Line:
    links = {"A": pair.a.link(**scope), "B": pair.b.link(**scope), "pairs": pair.a.link(**scope)}
    data = {key: rounded(own[key]) for key in ("a", "b", "difference")}
    data |= {**ends(own["interval"]), **{key: own.get(key) for key in _TESTS}}
    return {
        heading: Cell(text, links.get(heading, pair.a.link(only=differing, **scope)), data)
        for heading, text in difference_cells(own).items()
    }


def _by_task(pair: RunPair, name: str) -> Table:
    lines, differing = list[Line](), _differing(pair)
    for kind, label, own in compared_figures(pair.found):
        lines.append({"task": pair_names(pair, kind, label)})
        lines[-1] |= _cells(pair, differing, {kind: label}, own)
        if kind != "task":  # Its correction is for the pairs, and this column's is for the tasks.
            lines[-1]["p (Holm)"] = Cell("", data={})
    notes = [
        f"A is {pair.a.full_label}, and B is {pair.b.full_label}.",
        f"{_METHOD} Holm's p allows for testing every task.",
        *pair.found["warnings"],
    ]
    return Table(name, lines, notes)


def differences(board: Leaderboard) -> Iterator[Section]:
    pairs, name = board.pairs, f"compare{board.suffix}"
    if len(pairs) == 1:
        yield Section("Differences", lead(pairs[0]), _by_task(pairs[0], name), _ABOUT)
    if len(pairs) < 2:
        return
    lines: list[Line] = [
        {"model A": Cell(pair.a.full_label), "model B": Cell(pair.b.full_label)}
        | _cells(pair, _differing(pair), {}, pair.found["overall"])
        for pair in pairs
    ]
    folded = {
        f"{p.a.label} against {p.b.label}": _by_task(p, f"compare-{p.a.key}-vs-{p.b.key}")
        for p in pairs
    }
    notes = [f"Overall scores. {_METHOD} Holm's p allows for testing all {len(pairs)} pairs."]
    if any(pair.found["warnings"] for pair in pairs):
        notes.append("Some pairs differ in their protocols or leave samples out: see their tables.")
    if len(board.to_compare) > MOST_COMPARED:
        notes.append(f"Only the first {MOST_COMPARED} runs are compared.")
    data = [record for table in folded.values() for record in table.records()]
    clear = sum(is_clear(pair.found["overall"]) for pair in pairs)
    finding = f"The overall scores differ clearly in {clear} of the {len(pairs)} pairs of runs."
    table = Table(name, lines, notes, words=2, data=data)
    yield Section("Differences", finding, table, _ABOUT, folded=folded)
