"""A tool whose paper says how to measure a scorer against people."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from provise.verification.agreement.study import Study
from provise.verification.figures import Figures, ToolTable
from provise.verification.tool import Tool


class RatedTool(Tool, ABC):
    @abstractmethod
    def agreement(
        self, study: Study, scores: Sequence[str], human: str | None, by: str | None
    ) -> dict[str, Any]:
        """The document that `provise agree --json` prints."""

    @abstractmethod
    def agreement_tables(self, result: Figures) -> Iterator[ToolTable]:
        """The same for people."""
