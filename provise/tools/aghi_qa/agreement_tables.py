"""What `provise agree aghi-qa` prints."""

from collections.abc import Iterator

from provise.tools.aghi_qa.baseline import BASELINE
from provise.verification.agreement.tables import bounded, fixed, lines, table_of
from provise.verification.figures import Figures, ToolTable

_CORRELATIONS = {"srcc": "SRCC", "plcc": "PLCC", "krcc": "KRCC", "plcc_logistic": "logistic PLCC"}


def tables(result: Figures) -> Iterator[ToolTable]:
    if result["scorers"]:
        yield _correlations(result)
        yield _splits(result)
    if result["parts"]:
        yield _parts(result["parts"])


def _correlations(result: Figures) -> ToolTable:
    rows = [
        title
        | {label: bounded(own, name, 3) for name, label in _CORRELATIONS.items()}
        | {"n": own["n"], "missing": own["missing"]}
        for title, own in lines(result, "generators")
    ]
    prompts = result["columns"]["prompt"]
    note = f"The intervals allow for images that share a `{prompts}`." if prompts else ""
    title = f"Correlation with {result['human']} [95% interval]"
    return table_of(title, 1 + bool(result["generators"]), rows, note)


def _splits(result: Figures) -> ToolTable:
    def spread(splits: Figures, name: str) -> str:
        return "–" if splits[name] is None else f"{splits[name]:.3f} ± {splits[f'{name}_sd']:.3f}"

    rows = [
        {"scorer": scorer} | {label: spread(own["splits"], n) for n, label in _CORRELATIONS.items()}
        for scorer, own in result["scorers"].items()
    ]
    splits = result["splits"]
    unit = "prompts" if splits["keep_prompts"] else "images"
    note = "The logistic curve is fitted on the other 80%."
    if any("–" in row.values() for row in rows):
        note += " A dash means that a split has too few rows, or too few that differ."
    if baseline := splits["generator_baseline"]:
        cells = {label: fixed(baseline.get(name), 3) for name, label in _CORRELATIONS.items()}
        rows.append({"scorer": BASELINE} | cells)
    title = f"On the tested 20% of five splits of the {unit} (seed {splits['seed']}): mean ± SD"
    return table_of(title, 1, rows, note)


def _parts(parts: Figures) -> ToolTable:
    rows = [
        {
            "part": f"{part} {state}",
            "accuracy": bounded(own, "accuracy", 1),
            "floor": fixed(own["floor"], 1),
            "F1": bounded(own, "f1", 1),
            "F1 floor": fixed(own["f1_floor"], 1),
            "n": own["n"],
            "missing": own["missing"],
        }
        for part, states in parts.items()
        for state, own in states.items()
    ]
    note = "A floor is the most that one answer for every image would get."
    return table_of("Body parts, in percent [95% interval]", 1, rows, note)
