from tests.support.routed import WORLDS, simulate

RUNS = 600


def test_the_routed_interval_covers_the_truth(monkeypatch):
    monkeypatch.setattr("provise.stats.combined.RESAMPLES", 100)  # Its noise only lowers coverage.
    print(f"\nCoverage, bias, and the bias of choosing on the scored samples, in {RUNS} runs each")
    found = {name: simulate(world, RUNS) for name, world in WORLDS.items()}
    for name, seen in found.items():
        biases = f"{100 * seen.bias:+.1f} | {100 * seen.naive_bias:+.1f}"
        print(f"| {name} | {seen.covers:.1%} | {biases} |")
    assert min(seen.covers for seen in found.values()) >= 0.93
