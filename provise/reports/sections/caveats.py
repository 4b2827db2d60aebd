"""What to say when these scores are published, and whom to credit."""

from collections.abc import Iterator

from provise.reports.leaderboard import Leaderboard
from provise.reports.section import Section, counted, listed, sentence

_ALWAYS = (
    "A reply that cannot be read, or a refusal, counts as wrong. A request that failed does not: "
    "it is an error, and is left out.",
    "An interval allows for the choice of samples. It does not allow for a parser's mistakes, "
    "which <code>provise audit</code> measures, or for another wording of the prompt.",
)
_DRAWN = (
    "ProVisE's own prompts have not been tested on a real image generator, so a low score may come "
    "from the prompt. Look at the drawings before you publish."
)
_CREDIT = (
    "The method is from <i>Show, Don't Tell</i> (Wang, Yao, Pan, Zhou, Liu, Zhang and Zhang, "
    "arXiv:2607.21072). This is an independent implementation."
)


def caveats(board: Leaderboard) -> Iterator[Section]:
    about: dict[str, list[str]] = {}
    for run in board.runs:
        for note in run.notes:
            about.setdefault(note, []).append(run.label)
    points: list[str] = [
        note if len(labels) == len(board.runs) else sentence("<b>{}.</b> {}", listed(labels), note)
        for note, labels in about.items()
    ]
    finding = f"These runs have {counted(len(about), 'note')} to give with their scores."
    standing = [*_ALWAYS]
    if not board.record.tool:
        tasks = (t for r in board.runs if r.role == "generator" for t in r.record.tasks.values())
        standing += [_DRAWN] if any(not task.reading for task in tasks) else []
        standing.append(_CREDIT)
    yield Section(
        "Caveats and credits",
        finding if about else "These runs have no caveats beyond those of every run.",
        points=[*points, *map(sentence, standing)],
    )
