"""What each rule of the parsers is worth: `python -m tests.fit.ablate CORPUS...`.

A rule is a condition in `provise/vision` that seldom holds, or seldom fails. Each drawing is read
once, and then again without each rule that acted on it. A corpus is a package whose samples name
their `drawn` file and say what to `expect`. Generated pictures are read too, as they are harder.
"""

import argparse
import ast
import signal
import sys
import warnings
from collections import Counter, defaultdict
from functools import partial
from importlib.machinery import SourceFileLoader
from multiprocessing import Pool
from pathlib import Path

import cv2

MOST_ACTED = 60  # A condition that turns on more drawings than this is no special case.
LONGEST_READING = 2  # Seconds. Without some conditions, a loop never ends.
seen, forced = set(), {}


def condition(name, value):
    seen.add((name, bool(value)))
    return forced.get(name, value)


class Watched(ast.NodeTransformer):
    """Passes every condition of a module through `condition`."""

    def __init__(self, module):
        self.module = module

    def watched(self, node):
        if isinstance(node, ast.BoolOp):
            return self.visit_BoolOp(node)
        name = ast.Constant(f"{self.module}:{node.lineno} {ast.unparse(node):.80}")
        return ast.copy_location(ast.Call(ast.Name("_watch", ast.Load()), [name, node], []), node)

    def visit_BoolOp(self, node):
        node.values = list(map(self.watched, node.values))
        return node

    def visit_If(self, node):
        test, node.test = node.test, ast.Constant(None)
        self.generic_visit(node).test = self.watched(test)
        return node


def watch_vision():
    """Before anything of it is imported."""
    usual = SourceFileLoader.exec_module

    def exec_module(loader, module):
        if not module.__name__.startswith("provise.vision."):
            return usual(loader, module)
        tree = Watched(Path(loader.path).stem).visit(ast.parse(Path(loader.path).read_text()))
        module._watch = condition
        return exec(compile(ast.fix_missing_locations(tree), loader.path, "exec"), vars(module))

    assert "provise.vision" not in sys.modules
    SourceFileLoader.exec_module = exec_module


def give_up(*_):
    raise TimeoutError


def outcomes(case, rules):
    """With all rules, and the conditions that were met; or else without each of `rules`."""
    read, found = case(), []
    for rule in rules or [{}]:
        seen.clear()
        forced.update(rule)
        signal.alarm(LONGEST_READING if rule else 0)
        try:
            found.append(read())
        except Exception:
            found.append("failed")
        signal.alarm(0)
        forced.clear()
    return found if rules else (found[0], set(seen))


def report(cases):
    with Pool() as pool:
        first = pool.map(partial(outcomes, rules=[]), cases, 20)
        print(dict(Counter(outcome for outcome, _ in first)), flush=True)
        counts = Counter(each for _, met in first for each in met)
        rare = {
            (name, value)
            for name, value in counts
            if counts[name, value] <= min(MOST_ACTED, counts[name, not value])
        }
        jobs = [
            (case, outcome, [{name: not value} for name, value in met & rare])
            for case, (outcome, met) in zip(cases, first, strict=True)
            if met & rare
        ]
        again = pool.starmap(outcomes, [(case, rules) for case, _, rules in jobs], 5)
    changes = defaultdict(
        Counter, {name: Counter() for name, x in counts if not counts[name, not x]}
    )
    for (_, outcome, rules), others in zip(jobs, again, strict=True):
        for (name,), other in zip(rules, others, strict=True):
            changes[name]["same" if other == outcome else f"{outcome} → {other}"] += 1
    for name in sorted(changes):
        print(name, "|", dict(changes[name]) or "never acted")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", type=Path)
    parser.add_argument("--pictures", type=int, default=3000, help="how many to generate")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    warnings.simplefilter("error", RuntimeWarning)
    signal.signal(signal.SIGALRM, give_up)
    watch_vision()
    from tests.fit.cases import from_corpus, generated

    report(
        [case for corpus in given.corpora for case in from_corpus(corpus)]
        + [partial(generated, 100_000 + seed) for seed in range(given.pictures)]
    )
