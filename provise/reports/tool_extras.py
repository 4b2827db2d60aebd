"""What one of our own tools may add to the report, beyond the public `Tool`."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from provise.verification.figures import Figures, Row
from provise.verification.tool import Tool, open_tool

Finding = tuple[str, Any, str]  # Its label, its value, and what it means.
_opened = cache(open_tool)


class ReportedTool(Tool):
    def plot_files(
        self, figures: Mapping[str, Figures], rows: Mapping[str, Sequence[Row]]
    ) -> dict[str, str]:
        """Its plots as SVG, by the stem of their files in the report's `plots/`."""
        return {}

    def explained(self, findings: Mapping[str, Any]) -> list[Finding]:
        return _as_they_are(findings)


def _as_they_are(findings: Mapping[str, Any]) -> list[Finding]:
    return [(name, value, "") for name, value in findings.items()]


def explained(tool: str | None, findings: Mapping[str, Any]) -> list[Finding]:
    """An image's findings, for the gallery."""
    opened = _opened(tool) if tool else None
    return (
        opened.explained(findings) if isinstance(opened, ReportedTool) else _as_they_are(findings)
    )
