"""Real runs in which the test chooses each sample's outcome."""

from pathlib import Path

from PIL import Image

import provise
from tests.support.packages import record, scene, write_package


def benchmark_of(sizes, images=None, **fields):
    """Counting questions whose truths are 1 to 4 in turn, on so many images or one for each."""
    names = [(task, number) for task, size in sizes.items() for number in range(size)]
    Path("bench/assets").mkdir(parents=True, exist_ok=True)
    records = []
    for place, (task, number) in enumerate(names):
        path = f"assets/scene-{place % (images or len(names))}.png"
        Image.fromarray(scene(place % (images or len(names)), (64, 48))).save(f"bench/{path}")
        media = {"type": "image", "media": [{"path": path, "role": "primary"}]}
        own = {"task": task, "input": media, "answer": number % 4 + 1, "answer_type": "count"}
        records.append(record(f"q{place}", **own, evaluation={"metric": "exact_count"}, **fields))
    write_package("bench", records)
    return records


def scored_run(out, outcomes, images=None, repeats=1, **fields):
    """`outcomes` has a sign for each sample of each task: + right, - wrong, ? none, ! an error."""
    records = benchmark_of({task: len(signs) for task, signs in outcomes.items()}, images, **fields)
    (replies := Path(f"{out}-replies")).mkdir()
    for sample, sign in zip(records, "".join(outcomes.values()), strict=True):
        texts = {"+": f"Answer: {sample['answer']}", "-": "Answer: 9", "?": "I cannot tell."}
        if sign != "!":
            (replies / f"{sample['id']}.txt").write_text(texts[sign])
    options = {"answer": "text", "repeats": repeats, "progress": False}
    return provise.run("bench", f"folder:{replies}", out=out, **options)
