"""What one of our own tools may add to the report, beyond the public `Tool`."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from provise.verification.figures import Figures, Row
from provise.verification.tool import Tool, open_tool

Finding = tuple[str, Any, str]  # Its label, its value, and what it means.


class ReportedTool(Tool):
    def plot_files(
        self, figures: Mapping[str, Figures], rows: Mapping[str, Sequence[Row]]
    ) -> dict[str, str]:
        """Its plots as SVG, by the stem of their files in the report's `plots/`."""
        return {}

    def explained(self, findings: Mapping[str, Any]) -> list[Finding]:
        """An image's findings, for the gallery."""
        return [(name, value, "") for name, value in findings.items()]


@cache
def reported_tool(name: str | None) -> ReportedTool:
    """For another package's tool, or for none, this is the base class, which adds nothing."""
    opened = open_tool(name) if name else None
    return opened if isinstance(opened, ReportedTool) else ReportedTool()
