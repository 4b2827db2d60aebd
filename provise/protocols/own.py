"""A user's own folder of protocols, which may be the result of a build."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from provise.benchmarks.package import Manifest, RecordReader
from provise.core.errors import InputError
from provise.core.samples import Benchmark
from provise.core.yaml_files import read_yaml
from provise.protocols.protocol import SUFFIXES, Protocol, load_protocol
from provise.protocols.text import TEXT_FORMAT
from provise.store.builds import BuildRecord

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OwnProtocols:
    folder: Path | None = None
    protocols: tuple[Protocol, ...] = ()
    build: BuildRecord | None = None
    text: Path | None = None

    @classmethod
    def load(cls, folder: Path | None) -> "OwnProtocols":
        if folder is None:
            return cls()
        paths = [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in SUFFIXES]
        build = BuildRecord.read(folder)
        if not paths and not build:
            raise InputError(f"{folder} holds no protocol. Name a folder of .yaml files.")
        text = next((p for p in paths if read_yaml(p).get("format") == TEXT_FORMAT), None)
        return cls(folder, tuple(load_protocol(p) for p in paths if p != text), build, text)

    def reader(self, manifest: Manifest) -> RecordReader:
        """How a package is loaded for these protocols."""
        return RecordReader(manifest)

    def for_benchmark(self, benchmark: Benchmark, routed: Collection[str] = ()) -> "OwnProtocols":
        """With any protocols that are made to fit its tasks, other than the `routed` ones."""
        return self

    def warn_if_unused(self, tasks: Iterable[str], names: Iterable[str]) -> None:
        """`names` are those of the protocols that the tasks are routed to."""
        tasks, names = set(tasks), set(names)
        serves = [
            tasks.intersection(p.spec.tasks) or (p.name in names and not p.spec.tasks)
            for p in self.protocols
        ]
        if self.folder and not any(serves):
            log.warning("No protocol in %s names any of these tasks in its `tasks`.", self.folder)

    def require_built(self, tasks: Iterable[str]) -> None:
        """The library must not stand in, unnoticed, for a protocol that a build never finished."""
        named = {task: protocol for protocol in self.protocols for task in protocol.spec.tasks}
        built = self.build.tasks if self.build else {}
        missing = []
        for task in sorted(tasks):
            if task in built and task not in named:
                status = built[task].status
                missing.append(f"{task!r} ({'its file is gone' if status == 'frozen' else status})")
            elif task in named and not named[task].spec.frozen:
                log.warning("The protocol for %r is not validated. See `provise freeze`.", task)
            elif self.build and task not in named:
                log.warning("The build in %s does not cover the task %r.", self.folder, task)
        if missing:
            raise InputError(
                f"the build in {self.folder} has no protocol for {', '.join(missing)}. Finish it "
                "by running `provise build` again, or select the other tasks with --task."
            )
