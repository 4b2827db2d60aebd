"""Join another harness's replies to our samples, on the evidence that its file holds.

A target is compared only to show that a row and a sample are the same question.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from math import lgamma, log
from pathlib import Path
from string import ascii_uppercase
from unicodedata import normalize

from provise.core.errors import InputError, NoAnswer
from provise.core.samples import Benchmark, Option, Question, Sample
from provise.language.choice_words import own_words
from provise.language.equal_options import as_in_key
from provise.language.replies import extract
from provise.models.base import Model
from provise.models.harness_files import ReplyRow
from provise.models.reply_files import RepliesModel

_LETTERED = re.compile(r"(?:^|(?<=\s))\(?([A-Z])[).:]\s+")
_COMPARABLE = ("choice", "boolean", "count", "direction")  # Other truths have many spellings.
_BY_CHANCE = 0.05  # An order is confirmed if a shuffled file would fit it at most this often.
_FEWEST_WORDS = 3  # Of a question that is only a part of ours.
_Alike = frozenset[str]  # The ids of samples that a row cannot tell apart.


def _words(text: str) -> str:
    text = re.sub(r"<image[ _]?\d*>", " ", normalize("NFKC", text).casefold())
    return " ".join(["", *re.findall(r"[^\W_]+", text), ""])


def _split(text: str) -> tuple[str, list[str]]:
    """A question's words before its last lettered list of choices, and that list."""
    marks = list(_LETTERED.finditer(text))
    start = max((n for n, mark in enumerate(marks) if mark[1] == "A"), default=len(marks))
    run = [m for m, letter in zip(marks[start:], ascii_uppercase, strict=False) if m[1] == letter]
    if len(run) < 2:
        return text, []
    ends = [*(mark.start() for mark in run[1:]), len(text)]
    listed = [
        text[mark.end() : end].partition("\n")[0] for mark, end in zip(run, ends, strict=True)
    ]
    return text[: run[0].start()] or text, listed


class _Evidence:
    """What a row says of the sample that it answers."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._stems = {s.question.id: _words(_split(s.question.text)[0]) for s in samples}
        self._with_word: defaultdict[str, set[str]] = defaultdict(set)
        self._by_stem: defaultdict[str, list[Sample]] = defaultdict(list)
        for sample in samples:
            self._by_stem[stem := self._stems[sample.question.id]].append(sample)
            for word in stem.split():
                self._with_word[word].add(stem)
        self._by_rarest: defaultdict[str, list[str]] = defaultdict(list)
        for stem in self._by_stem:
            self._by_rarest[self._rarest(stem)].append(stem)
        self.samples = {sample.question.id: sample for sample in samples}
        self.places = {name: number for number, name in enumerate(self.samples)}
        self._matched: dict[str, set[str]] = {}
        self._candidates: dict[object, _Alike] = {}

    def _rarest(self, words: str) -> str:
        return min(words.split(), key=lambda word: len(self._with_word.get(word, ())), default="")

    def _questions(self, asked: str) -> set[str]:
        """The longest of our questions that a prompt holds; or else those that hold it."""
        if asked not in self._matched:
            whole, part = _words(asked), _words(_split(asked)[0])
            near = (stem for word in set(whole.split()) for stem in self._by_rarest.get(word, ()))
            held = [stem for stem in near if stem in whole]
            found = {a for a in held if not any(a != b and a in b for b in held)}
            if not found and len(part.split()) >= _FEWEST_WORDS:
                found = {s for s in self._with_word.get(self._rarest(part), ()) if part in s}
            self._matched[asked] = found
        return self._matched[asked]

    def candidates(self, row: ReplyRow) -> _Alike:
        """The samples with its question and its choices."""
        stems = frozenset(self._questions(row.asked)) if row.asked else None
        if (key := (stems, _choices(row))) not in self._candidates:
            among = self._by_stem if stems is None else stems
            asked = (sample for stem in among for sample in self._by_stem[stem])
            self._candidates[key] = frozenset(s.question.id for s in asked if _same_choices(row, s))
        return self._candidates[key]

    def conflict(self, row: ReplyRow, sample: Sample) -> str | None:
        name = sample.question.id
        if row.asked and self._stems[name] not in self._questions(row.asked):
            return f"{row.place} answers another question than that of sample {name!r}"
        if not _same_choices(row, sample):
            return (
                f"{row.place} has other choices than sample {name!r}, or has them in another order"
            )
        if _same_target(row, sample) is False:
            return f"{row.place} has the target {row.target!r:.60}, and sample {name!r} has another"
        return None


def _choices(row: ReplyRow) -> tuple[str, ...]:
    return row.choices or tuple(_split(row.asked)[1])


def _same_choices(row: ReplyRow, sample: Sample) -> bool:
    options, theirs = sample.question.options, _choices(row)
    if not options:  # A letter would then be no answer, unless our question has that list too.
        return not theirs or bool(_split(sample.question.text)[1])
    if not theirs or all(option.text == option.label for option in options):
        return True
    if len(theirs) != len(options):
        return False
    ours = [_words(own_words(option)) for option in options]
    relabelled = (Option(label=o.label, text=t) for o, t in zip(options, theirs, strict=True))
    given = [_words(own_words(option)) for option in relabelled]
    # In a prompt, an instruction may follow the last choice on its line.
    return ours[:-1] == given[:-1] and given[-1].startswith(ours[-1])


def _same_target(row: ReplyRow, sample: Sample) -> bool | None:
    """None where either side has none that can be compared."""
    truth = sample.target.answer
    if row.target and truth and sample.question.kind in _COMPARABLE:
        with suppress(NoAnswer):
            theirs = extract(f"Answer: {row.target}", sample.question)
            return as_in_key(theirs, sample).plain() == truth.plain()
    return None


def join_replies(model: Model, benchmark: Benchmark) -> int:
    """Join a file of replies to the samples, if the model is one. Returns its repeats."""
    if not isinstance(model, RepliesModel):
        return 1
    model.joined = join(model.file, list(model.rows.values()), benchmark)
    return model.repeats


def join(file: Path, rows: Sequence[ReplyRow], benchmark: Benchmark) -> dict[str, str]:
    """For each sample that the file answers, the file's own id. Raises `InputError` unless the
    ids, or else the questions, show which is which."""
    samples = (evidence := _Evidence(benchmark.samples)).samples
    _refuse_questions_as_replies(file, rows, benchmark)
    known, problem = {*benchmark.all_ids, *samples}, None
    if any(row.id in known and not row.is_position for row in rows):
        pairs = [(row, samples[row.id]) for row in rows if row.id in samples]
        if not (problem := next(filter(None, (evidence.conflict(*pair) for pair in pairs)), None)):
            return {sample.question.id: row.id for row, sample in pairs}
    try:
        joined = _without_ids(rows, evidence)
    except InputError as error:
        example = next(iter(samples))
        ids = f"{file} has none of the benchmark's ids, such as {example!r}, and {error}"
        raise InputError(f"{problem or ids}. Give each row the `id` of its sample.") from None
    # If the questions lead to the file's own ids, those are ours and the row is at fault.
    if problem and all(ours == theirs for ours, theirs in joined.items()):
        raise InputError(f"{problem}. Correct or remove that row.")
    return joined


def _refuse_questions_as_replies(
    file: Path, rows: Sequence[ReplyRow], benchmark: Benchmark
) -> None:
    questions = {_words(sample.question.text) for sample in benchmark.samples}
    openings = tuple(words for words in questions if len(words.split()) >= _FEWEST_WORDS)
    bare = [row for row in rows[:50] if not row.asked]  # Fifty show what a column holds.
    if bare and all(_words(row.text).startswith(openings) for row in bare):
        raise InputError(
            f"{file} has our questions in place of replies. Call the column of the replies "
            "`reply`, and that of the questions `question`."
        )


def _without_ids(rows: Sequence[ReplyRow], evidence: _Evidence) -> dict[str, str]:
    if not any(row.asked or row.target for row in rows):
        raise InputError("it has no questions or targets to join by")
    if all(row.id.isdecimal() for row in rows):
        rows = sorted(rows, key=lambda row: int(row.id))
    groups: dict[_Alike, list[ReplyRow]] = {}
    for row in rows:
        if alike := evidence.candidates(row):
            groups.setdefault(alike, []).append(row)
    if not groups:
        raise InputError("none of its rows has one of our questions, with the choices in our order")
    joins, problems = [], []
    for part in _parts(list(evidence.samples.values())):
        try:
            pairs = _paired(groups, part, evidence)
            _require_confirmed(pairs, rows, evidence)
            joins.append({sample.question.id: row.id for row, sample, _ in pairs})
        except InputError as error:
            problems.append(error)
    if not joins:
        raise problems[0]
    best = max(joins, key=len)
    if any(len(other) == len(best) and other != best for other in joins):
        raise InputError("its rows fit several tasks alike (--task can name the one)")
    return best


def _is_reversal(first: Question, later: Question) -> bool:
    choices, reversal = [o.text for o in first.options], [o.text for o in later.options][::-1]
    same_question = (first.text, first.images) == (later.text, later.images)
    return same_question and bool(choices) and choices == reversal


def _parts(samples: Sequence[Sample]) -> Iterator[set[str]]:
    """What a file may cover: all tasks or one, with or without the questions that a card asks
    again with their choices reversed."""
    questions = (sample.question for sample in samples)
    twins = {later.id for first, later in pairwise(questions) if _is_reversal(first, later)}
    for task in (None, *dict.fromkeys(sample.question.task for sample in samples)):
        ids = {s.question.id for s in samples if task in (None, s.question.task)}
        yield from (ids, ids - twins) if ids & twins else (ids,)


def _paired(
    groups: Mapping[_Alike, list[ReplyRow]], part: set[str], evidence: _Evidence
) -> list[tuple[ReplyRow, Sample, bool]]:
    """Rows and samples with the same question are paired in their order. The flag says whether
    that order was needed."""
    pairs = []
    for alike, rows in groups.items():
        names = sorted(alike & part, key=evidence.places.__getitem__)
        if not (own := [evidence.samples[name] for name in names]):
            raise InputError(f"{rows[0].place} belongs to another task")
        for row, sample in zip(rows, own, strict=False):
            if problem := evidence.conflict(row, sample):
                raise InputError(problem)
            if len(rows) != len(own) and not (row.asked and _same_target(row, sample)):
                raise InputError(
                    f"{len(rows)} rows such as {row.place} fit {len(own)} samples alike"
                )
            pairs.append((row, sample, len(rows) > 1 or len(own) > 1 or not row.asked))
    if len({sample.question.id for _, sample, _ in pairs}) < len(pairs):
        raise InputError("several of its rows fit the same sample")
    return pairs


def _require_confirmed(
    pairs: Sequence[tuple[ReplyRow, Sample, bool]], rows: Sequence[ReplyRow], evidence: _Evidence
) -> None:
    """Where the order was needed, the rows must follow the task's samples, and vary enough that a
    shuffled file would not."""
    numbers = {row.id: number for number, row in enumerate(rows)}
    for task in {sample.question.task for _, sample, by_order in pairs if by_order}:
        own = [(row, sample) for row, sample, _ in pairs if sample.question.task == task]
        own.sort(key=lambda pair: numbers[pair[0].id])
        in_order = all(a < b for a, b in pairwise(evidence.places[s.question.id] for _, s in own))
        kinds = Counter(
            (evidence.candidates(row), _same_target(row, sample) and sample.target.answer)
            for row, sample in own
        )
        chance = sum(lgamma(count + 1) for count in kinds.values()) - lgamma(len(own) + 1)
        distinct = len(kinds) == len(own) > 1
        if not (in_order and (distinct or chance <= log(_BY_CHANCE) + 1e-9)):
            raise InputError(f"nothing in it confirms the order of its rows for the task {task!r}")
