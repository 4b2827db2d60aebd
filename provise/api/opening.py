"""Opening whatever a program gives as a benchmark."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from provise.api.arguments import Data, Names, listed, name_or_path
from provise.api.benchmarks import EDIT_THE_CARD, IN_MEMORY, import_
from provise.benchmarks.importer.datasets import is_saved_dataset
from provise.benchmarks.package import ReaderFor, RecordReader
from provise.benchmarks.sources import is_package, open_benchmark
from provise.core.errors import InputError
from provise.core.files import read_bytes
from provise.core.hashing import digest_bytes
from provise.core.paths import cache_folder
from provise.core.samples import Benchmark

log = logging.getLogger(__name__)


def _place_of(bench: Data) -> str | Path | None:
    """None for records, which are yet to be imported."""
    if isinstance(bench, str | PathLike) and not is_saved_dataset(Path(bench).expanduser()):
        return name_or_path(bench)
    return None


@contextmanager
def packaged(bench: Data) -> Iterator[str | Path]:
    """A benchmark's name or path. Records are imported first, into a package that lasts to the
    block's end."""
    if (place := _place_of(bench)) is not None:
        yield place
        return
    with TemporaryDirectory(prefix="provise-package-") as folder:
        try:
            done = import_(bench, out=Path(folder, "package"), progress=False)
        except InputError as error:
            cause = str(error).partition(EDIT_THE_CARD)[0].rstrip()
            raise InputError(f"{cause} To give a card, use provise.import_() first.") from None
        for note in [
            *(f"Skipped {n}: {why}" for why, n in done["skipped"].items()),
            *done["notes"],
        ]:
            log.warning("%s", note)
        yield Path(done["package"])


def lasting_package(bench: Data) -> str | Path:
    """As `packaged`, but for any process and working folder. Records are kept in the cache."""
    if (place := _place_of(bench)) is not None:
        return Path(place).expanduser().resolve() if is_package(place) else place
    with packaged(bench) as package:
        files = (Path(package, name) for name in ("data.jsonl", "benchmark.yaml"))
        identity = digest_bytes(b"".join(map(read_bytes, files)))[:12]
        kept = cache_folder() / "benchmarks" / f"{IN_MEMORY}-{identity}"
        kept.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{kept}.lock"):
            if not kept.is_dir():
                Path(shutil.copytree(package, f"{kept}.partial", dirs_exist_ok=True)).rename(kept)
    return kept.resolve()


@contextmanager
def opened(
    bench: Data,
    tasks: Names = (),
    limit: int | None = None,
    allow_outside: bool = False,
    reader: ReaderFor = RecordReader,
    max_views: int | None = None,
) -> Iterator[Benchmark]:
    if max_views is not None and max_views < 1:
        raise InputError("--max-views must be at least 1. Leave it out to send every view.")
    with (
        packaged(bench) as place,
        open_benchmark(place, listed(tasks), limit, allow_outside, reader) as benchmark,
    ):
        yield benchmark.with_views(max_views) if max_views else benchmark
