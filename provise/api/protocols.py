"""Measuring a protocol."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from provise.api.arguments import Place, listed, name_or_path, optional_path
from provise.benchmarks.sources import open_benchmark
from provise.builder.certification import certify as certifying
from provise.builder.certification.contact_sheet import contact_sheet
from provise.builder.certification.questions import TrialQuestions, from_benchmark, from_synth
from provise.core.errors import InputError
from provise.core.files import write_whole
from provise.protocols.protocol import Protocol, load_protocol
from provise.vision.images import encode


def certify(
    protocol: Place,
    *,
    bench: Place | None = None,
    tasks: str | Sequence[str] = (),
    samples: int | None = None,
    seed: int = 0,
    out: Place | None = None,
    allow_outside: bool = False,
) -> dict[str, Any]:
    """Measure how well a protocol is read, on random answers that are painted and damaged.

    With `out`, write `certificate.json` there, and `misses.png` if there were any. A protocol that
    fails returns like any other, with `passed` false.
    """
    loaded = load_protocol(name_or_path(protocol))
    certifying.require_certifiable(loaded)
    samples = certifying.SAMPLES if samples is None else samples
    if seed < 0:
        raise InputError(f"--seed is {seed}. Give 0 or more.")
    with _material(loaded, bench, listed(tasks), samples, seed, allow_outside) as material:
        found = certifying.certify(
            loaded, material.questions, material.metrics, samples=samples, seed=seed
        )
    document = found.certificate.model_dump(mode="json")
    document |= {"benchmark": material.benchmark, "tasks": material.tasks, "contact_sheet": None}
    if folder := optional_path(out):
        _write(folder, document, found)
    return document


@contextmanager
def _material(
    protocol: Protocol,
    bench: Place | None,
    tasks: Sequence[str],
    samples: int,
    seed: int,
    allow_outside: bool,
) -> Iterator[TrialQuestions]:
    if bench is None and not tasks:
        with from_synth(protocol, samples, seed) as material:
            yield material
    else:
        place = "synth" if bench is None else name_or_path(bench)
        with open_benchmark(place, tasks, allow_outside=allow_outside) as benchmark:
            yield from_benchmark(protocol, benchmark, whole=bool(tasks))


def _write(folder: Path, document: dict[str, Any], found: certifying.Certification) -> None:
    sheet = folder / "misses.png"
    if found.misses:
        write_whole(sheet, encode(contact_sheet(found.misses)))
        document["contact_sheet"] = str(sheet)
    else:
        sheet.unlink(missing_ok=True)  # An earlier sheet would contradict this certificate.
    write_whole(folder / "certificate.json", json.dumps(document, indent=2) + "\n")
