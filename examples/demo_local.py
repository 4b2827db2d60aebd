"""A real study with no key: a specialist draws its answers, and a small VLM tells its own. Then the
two are joined, with the VLM as the planner of the specialist's rounds.

Usage: python examples/demo_local.py [PHOTOS]

PHOTOS is a package, or anything that `provise import` knows, such as photos with COCO annotations.
The models are small enough for a CPU, and are not the best of their kinds.
"""

import sys
from pathlib import Path

import provise

SPECIALIST = "local:specialist,detector=google/owlvit-base-patch32"
VLM = "hf:HuggingFaceTB/SmolVLM-256M-Instruct"
SYNTH_TASKS = ("counting", "size", "grounding", "relationship")


def main(photos: Path | None) -> int:
    out = Path("runs", "demo-local", photos.resolve().name if photos else "synth")
    bench: str | Path = photos or "synth,per_task=6"
    if photos and not (photos / "benchmark.yaml").exists():
        bench = out / "benchmark"
        if not bench.exists():
            provise.import_(photos, out=bench)
    drawn = provise.run(bench, SPECIALIST, tasks=() if photos else SYNTH_TASKS, out=out / "drawn")
    tasks = list(drawn.summary["tasks"])
    told = provise.run(bench, VLM, answer="text", tasks=tasks, out=out / "told")
    joined = provise.run(bench, SPECIALIST, rounds=2, planner=VLM, tasks=tasks, out=out / "joined")
    runs = {"specialist": drawn, "VLM": told, "joined": joined}
    print(f"\n{'task':24}" + "".join(f"{name:>12}" for name in runs))
    for task in tasks:
        scores = (figure(run.summary["tasks"][task]["score"]) for run in runs.values())
        print(f"{task:24}" + "".join(f"{score:>12}" for score in scores))
    errors = sum(run.summary["error"] for run in runs.values())
    if errors:
        print(f"{errors} samples ended in an error, and are left out of these scores.")
    print(f"\nReport: {provise.report(*runs.values(), out=out / 'report')}")
    return 3 if errors else 0


def figure(score: float | None) -> str:
    return "–" if score is None else f"{score:.1f}"


if __name__ == "__main__":
    try:
        sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else None))
    except provise.ProviseError as error:
        sys.exit(f"Error: {error}")
