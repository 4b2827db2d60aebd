"""GenSpace's test of a scorer: how often it puts an image in the category that people do."""

from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import Any

from provise.core.errors import InputError
from provise.core.tables import Row
from provise.stats.categories import confusion, kappa, majority_floor, percent
from provise.verification.agreement.raters import against_others, rated_twice
from provise.verification.agreement.sheet import Sheet, word_or_number
from provise.verification.agreement.study import UNNAMED, Study
from provise.verification.agreement.tables import RATERS, bounded, fixed, lines, table_of
from provise.verification.figures import Figures, ToolTable

CATEGORIES = ("incorrect", "partially_correct", "correct")
SUB_DOMAIN_COLUMNS = ("sub_domain", "subdomain")
_FULL = 100
_LABELS = {"incorrect": 0, "partiallycorrect": 50, "partial": 50, "correct": _FULL}
_EXPECTED = "a score from 0 to 100, or Incorrect, Partially Correct or Correct"
_SMALL_SCALE = 10  # Scales of 0–2, 1–5 and 0–10 end here, and a column of 0–100 hardly ever does.

Pair = tuple[int, int | None]  # The human's category, and the scorer's if it gave one.


def agreement(
    study: Study, scores: Sequence[str], human: str | None, by: str | None
) -> dict[str, Any]:
    if not (scores and human):
        raise study.columns_needed()
    votes = _categories(study.ratings, human)
    truths = [median_low(own) if own else None for own in votes]
    study.count_unrated(human, truths, scores)
    domains = study.names("by", by, SUB_DOMAIN_COLUMNS, [human, *scores]) or []
    scorers = {}
    for score in scores:
        study.table.column(score, _score)  # Refuses two scores for one image.
        given = [own[0] if own else None for own in _categories(study.table, score)]
        pairs = {row: (t, given[row]) for row, t in enumerate(truths) if t is not None}
        parts: dict[str, list[Pair]] = {}
        for row in pairs if domains else ():
            parts.setdefault(domains[row] or UNNAMED, []).append(pairs[row])
        scorers[score] = figures = _figures(list(pairs.values()))
        figures["sub_domains"] = {name: _figures(parts[name]) for name in sorted(parts)}
        if figures["missing"]:
            study.warnings.append(
                f"`{score}` has no score for {figures['missing']} of {len(pairs)} rated rows. They "
                "are left out of its agreement; counted as misses, they make it "
                f"{figures['agreement_of_all']:.2f}%."
            )
    raters = list(against_others(votes, median_low))
    ceiling = {"agreement": _figures(raters)["agreement"], "n": rated_twice(votes)}
    return study.document(human, scorers) | {"raters": ceiling if raters else None}


def _score(row: Row, column: str) -> float | None:
    return word_or_number(row, column, _LABELS, lambda score: 0 <= score <= _FULL, _EXPECTED)


def _categories(sheet: Sheet, column: str) -> list[list[int]]:
    scores = sheet.votes(column, _score)
    if 0 < (highest := max((s for own in scores for s in own), default=0)) <= _SMALL_SCALE:
        scale = "a 0–1 scale" if highest <= 1 else "a smaller scale"
        raise InputError(
            f"{sheet.path}: `{column}` is never above {highest:g}, so it seems to be on {scale}. "
            "Rescale it to 0–100, where only 100 is Correct, or write the categories' names."
        )
    return [[(score > 0) + (score == _FULL) for score in own] for own in scores]


def _figures(pairs: Sequence[Pair]) -> dict[str, Any]:
    counts = confusion(((t, given) for t, given in pairs if given is not None), len(CATEGORIES))
    n, hits = int(counts.sum()), int(counts.trace())
    return {
        **percent("agreement", hits, n),
        "floor": majority_floor(counts),
        **kappa(counts),
        "n": n,
        "missing": len(pairs) - n,
        **percent("agreement_of_all", hits, len(pairs)),
        "confusion": {
            truth: dict(zip(CATEGORIES, row, strict=True))
            for truth, row in zip(CATEGORIES, counts.tolist(), strict=True)
        },
    }


def tables(result: Figures) -> Iterator[ToolTable]:
    missing = any(figures["missing"] for figures in result["scorers"].values())
    rows = [
        title
        | {
            "agreement": bounded(own, "agreement", 1),
            "floor": fixed(own["floor"], 1),
            "kappa": bounded(own, "kappa", 2),
            "n": own["n"],
            "missing": own["missing"],
        }
        | ({"of all": fixed(own["agreement_of_all"], 1)} if missing else {})
        for title, own in lines(result, "sub_domains")
    ]
    note = "The floor is what always giving the commonest human label would get."
    if missing:
        note += ' "Of all" counts a missing score as a miss.'
    if raters := result["raters"]:
        note += f" On {raters['n']} images, {RATERS} gets {raters['agreement']:.1f}."
    title = f"Agreement with {result['human']}, in percent [95% interval]"
    yield table_of(title, 1 + bool(result["sub_domains"]), rows, note)
    for name, figures in result["scorers"].items():
        counts = [
            {"people say": truth.replace("_", " ")} | {k.replace("_", " "): row[k] for k in row}
            for truth, row in figures["confusion"].items()
        ]
        yield table_of(f"What {name} says", 1, counts)
