import time
from statistics import fmean

import provise
from provise.baselines.floors import task_floors
from provise.benchmarks.sources import open_benchmark
from provise.engine.summary import summarise
from provise.store.run_folder import RunFolder
from tests.support.browser import chromium, watched
from tests.support.coverage import WORLDS, difference_coverage, score_coverage
from tests.support.scored import scored_run

RUNS = 4000


def test_intervals_cover_the_truth(monkeypatch):
    monkeypatch.setattr("provise.stats.paired.PERMUTATIONS", 1)  # No p-value is looked at.
    print(f"\nCoverage of scores and of differences, in {RUNS} simulated runs each")
    found = []
    for name, world in WORLDS.items():
        found.append((score_coverage(world, RUNS, 1), difference_coverage(world, RUNS, 1)))
        print(f"| {name} | {found[-1][0]:.1%} | {found[-1][1]:.1%} |", flush=True)
    scores, differences = map(fmean, zip(*found, strict=True))
    print(f"| mean | {scores:.1%} | {differences:.1%} |")
    assert max(scores, differences) < 0.975
    assert min(map(min, found)) >= 0.93


def test_a_large_run_is_summed_up_and_shown_quickly():
    run = scored_run("run", {f"task {number}": "++-?" * 125 for number in range(10)})
    folder = RunFolder(run.path)
    benchmark, started = folder.benchmark(), time.process_time()
    results = list(folder.results())
    reading, started = time.process_time() - started, time.process_time()
    summarise(folder.record(), benchmark, results, ())
    summing = time.process_time() - started
    print(f"\n5,000 results: {reading:.2f} s of CPU to read, {summing:.2f} s to sum up")
    assert summing < 0.5
    report = provise.report(run)
    with chromium() as browser, watched(browser, report, "#gallery") as page:
        opened = page.evaluate("performance.getEntriesByType('navigation')[0].domComplete")
        filtered = page.evaluate("""() => {
            const started = performance.now();
            location.hash = "#gallery?outcome=incorrect";
            route();
            document.body.getBoundingClientRect();
            return performance.now() - started;
        }""")
        assert page.locator("#count").inner_text() == "1–36 of 1,250"
    print(f"Its gallery opens in {opened:.0f} ms and filters in {filtered:.0f} ms")
    assert opened < 2000
    assert filtered < 200


def test_floors_are_cheap():
    with open_benchmark("synth,per_task=40") as benchmark:
        started = time.process_time()
        floors = task_floors(benchmark)
        took = time.process_time() - started
    print(f"\nFloors of 14 tasks of 40, next views included: {took:.2f} s of CPU")
    assert all(floors.values())
    assert took < 2
