from tests.support.audited import WORLDS, simulate

RUNS = 2000


def test_the_corrected_interval_covers_the_truth():
    print(f"\nCoverage of the true score and of the run's, width and bias, in {RUNS} runs each")
    found = {}
    for name, world in WORLDS.items():
        found[name] = seen = simulate(world, RUNS)
        figures = f"{100 * seen.width:.1f} | {100 * seen.bias:+.1f}"
        print(f"| {name} | {seen.covers:.1%} | {seen.covers_run:.1%} | {figures} |", flush=True)
    assert 0.93 <= found["misses 10% of right drawings"].covers <= 0.98
    assert min(seen.covers for seen in found.values()) >= 0.93
