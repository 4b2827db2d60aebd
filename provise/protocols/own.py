"""A user's own folder of protocols, which may be the result of a build."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from provise.core.errors import InputError
from provise.protocols.protocol import SUFFIXES, Protocol, load_protocol
from provise.store.builds import BuildRecord

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OwnProtocols:
    folder: Path | None = None
    protocols: tuple[Protocol, ...] = ()
    build: BuildRecord | None = None

    @classmethod
    def load(cls, folder: Path | None) -> "OwnProtocols":
        if folder is None:
            return cls()
        paths = [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in SUFFIXES]
        build = BuildRecord.read(folder)
        if not paths and not build:
            raise InputError(f"{folder} holds no protocol. Name a folder of .yaml files.")
        return cls(folder, tuple(map(load_protocol, paths)), build)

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
