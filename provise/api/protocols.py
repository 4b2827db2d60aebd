"""Measuring a protocol."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from provise.api.arguments import (
    Data,
    FilePath,
    Names,
    checked,
    listed,
    name_or_path,
    optional_path,
)
from provise.api.opening import opened
from provise.builder.validation import painted_check as certifying
from provise.builder.validation.contact_sheet import contact_sheet
from provise.builder.validation.trial_questions import TrialQuestions, from_benchmark, from_synth
from provise.core.errors import InputError
from provise.core.files import check_replaceable, read_json, write_keeping, write_whole
from provise.protocols.protocol import Protocol, load_protocol
from provise.vision.images import encode

_CERTIFICATE, _SHEET = "certificate.json", "misses.png"


@checked
def certify(
    protocol: FilePath,
    *,
    bench: Data | None = None,
    tasks: Names = (),
    samples: int | None = None,
    seed: int = 0,
    out: FilePath | None = None,
    allow_outside: bool = False,
) -> dict[str, Any]:
    """Measure how well a protocol is read, on random answers that are painted and damaged.

    Args:
        protocol: A library protocol's name, or a protocol's file.
        bench: The benchmark to test on. By default, `synth`.
        tasks: Only these tasks.
        samples: How many questions to test the protocol on.
        seed: The random seed.
        out: A folder for `certificate.json`, and for `misses.png` if there were any.
        allow_outside: Let the benchmark use files outside its own folder.

    Returns:
        The certificate. If the protocol fails, `passed` is false.

    Example:
        ```python
        provise.certify("grounding", samples=4)["read_rate"]
        ```
    """
    loaded = load_protocol(name_or_path(protocol))
    certifying.require_certifiable(loaded)
    samples = certifying.SAMPLES if samples is None else samples
    if seed < 0:
        raise InputError(f"--seed is {seed}. Give 0 or more.")
    if folder := optional_path(out):
        _check_free(folder)
    with _material(loaded, bench, listed(tasks), samples, seed, allow_outside) as material:
        found = certifying.certify(
            loaded, material.questions, material.metrics, samples=samples, seed=seed
        )
    document = found.certificate.plain()
    document |= {"benchmark": material.benchmark, "tasks": material.tasks, "contact_sheet": None}
    if folder:
        _write(folder, document, found)
    return document


@contextmanager
def _material(
    protocol: Protocol,
    bench: Data | None,
    tasks: Sequence[str],
    samples: int,
    seed: int,
    allow_outside: bool,
) -> Iterator[TrialQuestions]:
    if bench is None and not tasks:
        with from_synth(protocol, samples, seed) as material:
            yield material
    else:
        with opened(
            "synth" if bench is None else bench, tasks, allow_outside=allow_outside
        ) as benchmark:
            yield from_benchmark(protocol, benchmark, whole=bool(tasks))


def _write(folder: Path, document: dict[str, Any], found: certifying.Certification) -> None:
    sheet = folder / _SHEET
    if found.misses:
        document["contact_sheet"] = str(sheet)
    write_keeping(folder / _CERTIFICATE, json.dumps(document, indent=2) + "\n")
    if found.misses:
        write_whole(sheet, encode(contact_sheet(found.misses)))
    else:
        sheet.unlink(missing_ok=True)  # An earlier sheet would contradict this certificate.


def _check_free(folder: Path) -> None:
    certificate = folder / _CERTIFICATE
    check_replaceable(certificate, "provise.certificate.")
    if (folder / _SHEET).exists() and not (
        certificate.exists() and read_json(certificate).get("contact_sheet")
    ):
        raise InputError(
            f"{folder / _SHEET} exists, and was not made by `provise certify`. Use another --out."
        )
