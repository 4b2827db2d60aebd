"""What `provise agree aghi-qa` and `provise fit` print."""

from collections.abc import Iterator
from dataclasses import replace

from provise.stats.correlation import MEASURES
from provise.tools.aghi_qa.baseline import BASELINE
from provise.verification.agreement.tables import RATERS, bounded, fixed, lines, table_of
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
    if raters := result["raters"]:
        note += f" On {raters['n']} images, {RATERS} has an SRCC of {fixed(raters['srcc'], 3)}."
    title = f"Correlation with {result['human']} [95% interval]"
    return table_of(title, 1 + bool(result["generators"]), rows, note.strip())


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
            "balanced": fixed(own["balanced_accuracy"], 1),
            "raters": fixed((own["raters"] or {}).get("balanced_accuracy"), 1),
            "AUC": fixed(own["auc"], 2),
            "accuracy": bounded(own, "accuracy", 1),
            "floor": fixed(own["floor"], 1),
            "n": own["n"],
            "missing": own["missing"],
        }
        for part, states in parts.items()
        for state, own in states.items()
    ]
    note = (
        f'Balanced accuracy is 50 by chance, and "raters" is that of {RATERS}. The floor is the '
        "accuracy of always giving the commoner answer."
    )
    return table_of("Body parts, in percent [95% interval]", 1, rows, note)


def fit_tables(result: Figures) -> Iterator[ToolTable]:
    def line(title: str, found: Figures) -> dict[str, object]:
        cells = {name.upper(): fixed(found[name], 3) for name in MEASURES}
        for name in MEASURES:
            if (spread := found.get(f"{name}_spread")) is not None:
                cells[name.upper()] += f" ± {spread:.3f}"
        return {"ratings": title, "images": found.get("rated", found.get("n", "")), **cells}

    rows = []
    for name, found in (("quality", result), ("correspondence", result["correspondence"])):
        if found and "splits" in found:
            beside = {BASELINE: found["generator_baseline"], RATERS: found["raters"]}
            beside |= {f"within {maker}": own for maker, own in found["generators"].items()}
            rows += [line(name, found), *(line(f"  {t}", own) for t, own in beside.items() if own)]
    unit = "prompts" if result["keep_prompts"] else "images"
    if rows:
        yield table_of(f"On held-out {unit}: mean ± SD of five 80/20 splits", 1, rows)
    if result["parts"]:
        yield replace(_parts(result["parts"]), title=f"Body parts on held-out {unit}, in percent")
