"""A finished run, as a program or a notebook sees it."""

from dataclasses import dataclass
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from provise.api.arguments import FilePath, checked
from provise.core.errors import missing_extra
from provise.store.run_folder import RunFolder

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, init=False)
class Run:
    """A finished run. A notebook shows it as its table of scores, and so does `print`.

    Args:
        path: The run's folder.

    Example:
        ```python
        run = provise.Run(run.path)
        print(run.overall, run.results[0]["outcome"])
        ```
    """

    path: Path

    @checked
    def __init__(self, path: FilePath) -> None:
        object.__setattr__(self, "path", Path(path).expanduser())

    def __fspath__(self) -> str:
        return fspath(self.path)

    @property
    def summary(self) -> dict[str, Any]:
        """Its `summary.json`."""
        return RunFolder(self.path).summary()

    @property
    def results(self) -> list[dict[str, Any]]:
        """The lines of its `results.jsonl`."""
        return [result.model_dump(mode="json") for result in RunFolder(self.path).results()]

    @property
    def images(self) -> list[dict[str, Any]]:
        """A verification tool's figures for each image: its `scores.jsonl`."""
        folder = RunFolder(self.path)
        return list(folder.scores()) if folder.record().tool else []

    @property
    def overall(self) -> float | None:
        """The mean of the tasks' scores, from 0 to 100. None if a task has no score."""
        overall: float | None = self.summary["overall"]
        return overall

    @property
    def complete(self) -> bool:
        """Whether no sample ended in an error."""
        return bool(self.summary["complete"])

    def to_pandas(self) -> "pandas.DataFrame":
        """The results as a data frame, with a row for each. It needs pandas."""
        try:
            import pandas
        except ImportError:
            raise missing_extra("notebook") from None
        return pandas.DataFrame(self.results)

    @checked
    def show(self, id: str, repeat: int = 0) -> Image.Image:
        """One sample as a picture: its source, the drawing, and what was read.

        Args:
            id: The sample's id.
            repeat: Which of its repeats, from 0.

        Example:
            ```python
            run.show("counting-0000").save("sample.png")
            ```
        """
        from provise.reports.sample_picture import sample_picture

        return sample_picture(RunFolder(self.path), id, repeat)

    def __str__(self) -> str:
        from provise.reports.run_table import as_text

        return as_text(self.summary) if (self.path / "summary.json").is_file() else repr(self)

    def _repr_html_(self) -> str:
        from provise.reports.run_table import as_html

        return as_html(self.summary)
