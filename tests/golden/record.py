"""Record the components' behaviour: `python -m tests.golden.record [--afresh]`.

Recorded pictures and graphs never change. New ones are made, once, for components that have none.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from skimage import data

from provise.builder.validation.trial_questions import from_synth
from provise.builder.validation.trials import ANSWERS, CONFLICT, AnswerRange, TrialPainter
from provise.core.answers import Mask
from provise.core.errors import InputError
from provise.core.hashing import digest_bytes
from provise.protocols.protocol import library, load_protocol
from provise.vision.arrays import with_area
from provise.vision.images import encode, inspect_image, load
from tests.golden import fingerprints as golden
from tests.support.rendering import partial

SIDE, QUALITY = 330, 70
OWN_PROTOCOLS = Path(__file__).parent / "protocols"  # For components that the library leaves out.


def _saved(image, folder):
    """As WebP, whose decoding is exact on every machine, and once however many cases use it."""
    webp = encode(with_area(image, SIDE), ".webp", QUALITY)
    path = folder / f"{digest_bytes(webp)[:10]}.webp"
    path.write_bytes(webp)
    return path


def _measured_case(protocol, folder):
    """A protocol that measures has no painter, so it gets a photo: NASA's, in the public domain."""
    photo = _saved(data.astronaut(), folder)
    source = inspect_image(photo).model_dump(mode="json") | {"path": photo.name}
    hints = {
        "subject_mask": Mask.of(np.tri(2)).model_dump(),  # So coarse that it fits every aspect.
        "scene": partial("t2i/21").scene.model_dump(mode="json"),
    }
    question = {"id": "", "task": "", "text": "An astronaut.", "kind": "score", "options": []}
    return {
        "steps": protocol.spec.parser.model_dump(mode="json", exclude_defaults=True)["steps"],
        "marks": {},
        "question": question | {"images": [source], "hints": hints},
        "drawings": {"clean": _saved(data.astronaut()[:400, 60:], folder).name},
    }


def new_case(protocol, folder):
    if protocol.measures:
        return _measured_case(protocol, folder)

    def stored(image):
        path = _saved(load(Path(image["path"])), folder)
        return inspect_image(path).model_dump(mode="json") | {"path": path.name}

    with from_synth(protocol, 1, seed=0) as material:
        question = material.questions[0].model_dump(mode="json")
        question["images"] = list(map(stored, question["images"]))
        for option in question["options"]:
            option["image"] = option["image"] and stored(option["image"])
    steps = protocol.spec.parser.model_dump(mode="json", exclude_defaults=True)["steps"]
    case = {"steps": steps, "marks": protocol.spec.marks, "question": question}
    asked = golden.question_of(case, folder)
    painter = TrialPainter(
        protocol, asked, load(asked.images[0].path), AnswerRange(3), np.random.default_rng(1)
    )
    drawings = {name: painter.answer(ANSWERS[name])[1] for name in ("clean", "combined")}
    if (both := painter.non_answer(CONFLICT, [])) is not None:
        drawings["two_answers"] = both
    return case | {"drawings": {name: _saved(d, folder).name for name, d in drawings.items()}}


def _last_bit(seed):
    def disturb(image):
        flips = np.random.default_rng(seed).random(image.shape) < 0.05
        return image ^ flips.astype(np.uint8)

    return disturb


def _with_outputs(case, found, folder):
    """Whatever a flipped last bit can change is left out, since another build would change it."""
    for seed in range(3):
        disturbed = golden.fingerprints(case, folder, _last_bit(seed))
        for picture in list(found):
            for step, figures in found[picture].items():
                unsteady = golden.differing(figures, disturbed[picture].get(step, {}))
                if "outcome" in unsteady:
                    del found[picture]
                    break
                found[picture][step] = {k: v for k, v in figures.items() if k not in unsteady}
    versions = {s.component.name: s.component.version for s in golden.parser_of(case).steps}
    return case | {"versions": versions, "outputs": found}


def _rerecorded(cases, folder):
    updated, refusals = {}, []
    for name, case in cases.items():
        try:
            found = golden.fingerprints(case, folder)
        except golden.MissingExtraError as error:
            print(f"{name} was left as it is: {error}")
            continue
        refusals += [f"{name}: {change}" for change in golden.unversioned_changes(case, found)]
        if golden.moved_versions(case):
            updated[name] = _with_outputs(case, found, folder)
    return updated, refusals


def record(folder, protocols):
    """Bring a folder's records up to date, or change nothing and return the reasons why not."""
    cases = golden.recorded_cases(folder)
    updated, refusals = _rerecorded(cases, folder)
    if refusals:
        return refusals
    for protocol in protocols:
        used = {step.component.name for step in protocol.parser.steps}
        if used - golden.recorded_components(cases | updated):
            try:
                case, name = new_case(protocol, folder), protocol.name
            except InputError as error:
                if "` extra. In a clone" not in str(error):
                    raise
                print(f"{protocol.name} was not recorded: {error}")
                continue
            while name in cases:
                name += "_again"
            updated[name] = _with_outputs(case, golden.fingerprints(case, folder), folder)
    for name, case in updated.items():
        lines = [f"{json.dumps(k)}:{json.dumps(v, separators=(',', ':'))}" for k, v in case.items()]
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return []


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--afresh", action="store_true", help="discard every record first")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if not parser.parse_args().afresh:
            shutil.copytree(golden.DATA, folder, dirs_exist_ok=True)
        paintable = [protocol for protocol in library() if protocol.spec.painter]
        own = map(load_protocol, sorted(OWN_PROTOCOLS.glob("*.yaml")))
        if refusals := record(folder, [*paintable, *own]):
            sys.exit(
                "\n".join([*refusals, "Nothing was recorded. Undo that, or raise the version."])
            )
        shutil.rmtree(golden.DATA, ignore_errors=True)
        shutil.copytree(folder, golden.DATA, copy_function=shutil.copyfile)
        golden.DATA.chmod(0o755)


if __name__ == "__main__":
    main()
