"""Guess each answer from the words of its question and options, with no look at the image.

A ridge regression rates each candidate answer. It is cross-validated, so every sample is guessed
by a fit to other samples.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from provise.core.answers import Answer, Choice
from provise.core.samples import Question, Sample
from provise.vision.arrays import Array

FEWEST_SAMPLES = 24  # A fit to fewer is noise, which could only raise a floor by chance.
FOLDS = 10
_MOST_CANDIDATES = 12  # Where there are no options, the commonest truths are the candidates.
_MOST_WORDS = 60  # Of a question. This bounds the work.
_DAMPING = 3.0  # A feature needs about nine samples before it counts for half.

# From a question, and a candidate's label and text: the features that the candidate has.
Features = Callable[[Question, str, str], Sequence[object]]


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\w+", text.casefold())))[:_MOST_WORDS]


def _of_option(question: Question, label: str, text: str) -> Sequence[object]:
    """What it says, where it stands, and what it stands beside."""
    texts = [option.text.casefold() for option in question.options]
    rank = sum(len(other) > len(text) for other in texts)
    beside = [(text, other) for other in texts]
    return [("label", label), ("longest", rank), (text,), (text, *sorted(texts)), *beside] + [
        ("word", word) for word in _words(text)
    ]


def _with_question(question: Question, label: str, text: str) -> list[object]:
    asked, own = _words(question.text), _words(text)
    lowered = question.text.casefold()
    # An option that the question names, and whether it names it before the others.
    earlier = sum(
        0 <= lowered.find(o.text.casefold()) < lowered.find(text) for o in question.options
    )
    echo = ("echo", len(set(own) & set(asked)), text in lowered, earlier)
    return [*_of_option(question, label, text), echo, *product(["asked"], asked, own[:8])]


def _candidates(samples: Sequence[Sample]) -> list[list[tuple[Answer, str, str]]]:
    """For each sample, the answers to choose among, each with a label and a text."""
    if samples[0].question.kind == "choice":
        return [
            [(Choice(label=o.label), o.label, o.text.casefold()) for o in sample.question.options]
            for sample in samples
        ]
    common = Counter(sample.target.answer for sample in samples).most_common(_MOST_CANDIDATES)
    return [[(answer, "", str(answer.plain())) for answer, _ in common if answer]] * len(samples)


def _folds(samples: Sequence[Sample]) -> Array:
    """A question that is asked again of one image, as with its options reversed, is held out with
    its twin. Otherwise the fit would only remember it."""
    numbers: dict[object, int] = {}
    twins = [
        (q.text, *sorted(o.text for o in q.options), q.images[0].digest if q.images else q.id)
        for q in (sample.question for sample in samples)
    ]
    groups = [numbers.setdefault(twin, len(numbers)) for twin in twins]
    return np.asarray(np.random.default_rng(0).permutation(len(numbers))[groups] % FOLDS)


def word_guesses(samples: Sequence[Sample]) -> list[list[Answer]]:
    """A guess for each sample from its options alone, and one that also reads its question."""
    if len(samples) < FEWEST_SAMPLES or len(set(folds := _folds(samples))) < FOLDS:
        return []
    return [_guesses(samples, folds, features) for features in (_of_option, _with_question)]


def _guesses(samples: Sequence[Sample], folds: Array, features: Features) -> list[Answer]:
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import lsqr

    candidates, columns = _candidates(samples), dict[object, int]()
    rows, wanted, owners = [], [], []
    for number, (sample, own) in enumerate(zip(samples, candidates, strict=True)):
        for answer, label, text in own:
            found = features(sample.question, label, text)
            rows.append([columns.setdefault(feature, len(columns)) for feature in found])
            wanted.append((answer == sample.target.answer) - 1 / len(own))
            owners.append(number)
    starts = np.cumsum([0, *map(len, rows)])
    table = csr_array((np.ones(starts[-1]), np.concatenate(rows), starts))
    ratings = np.zeros(len(rows))
    for fold in range(FOLDS):
        held_out = folds[owners] == fold
        fit = lsqr(table[~held_out], np.array(wanted)[~held_out], _DAMPING, atol=1e-3, btol=1e-3)
        ratings[held_out] = table[held_out] @ fit[0]
    by_sample = np.split(ratings, np.cumsum([len(own) for own in candidates])[:-1])
    return [own[int(rated.argmax())][0] for own, rated in zip(candidates, by_sample, strict=True)]
