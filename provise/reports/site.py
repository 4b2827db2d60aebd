"""Write a report's folder: one page, its images, and its tables."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from provise.core.files import require_empty, write_whole
from provise.core.text_files import read_text
from provise.core.version import __version__
from provise.reports.gallery import MOST_REPLAYS, gallery_data
from provise.reports.leaderboard import load_leaderboards
from provise.reports.rendering import render
from provise.reports.report_images import ReportImages
from provise.reports.score_rows import NEAR_FLOOR, OUTCOMES, WRONG, used_marks
from provise.reports.section import Section
from provise.reports.sections import sections_of
from provise.reports.sections.breakdown import field_names
from provise.reports.sections.overview import overview
from provise.reports.svg_plots import as_pdf, as_svg
from provise.reports.tool_pages import ToolPage, tool_pages
from provise.reports.used_protocols import PROMPT_CHECK_MEANINGS, used_protocols

_PAGE = Path(__file__).with_name("page")
_MARKER = "report.json"
_FORMAT = "provise.report.v1"
_STYLES = ("page.css", "gallery.css")
_SCRIPTS = ("elements.js", "gallery.js", "controls.js", "routing.js")
_LINKED_FILE = re.compile(r'href="((?:tables|plots)/[\w~-][\w.~-]*)"')


def check_free(out: Path) -> None:
    """Refuse a folder that holds anything but an earlier report."""
    marker = out / _MARKER
    if not (marker.is_file() and _FORMAT.encode() in marker.read_bytes()):
        require_empty(out)


def write_report(runs: Sequence[Path], out: Path, fields: Sequence[str] = ()) -> Path:
    boards = load_leaderboards(runs)
    check_free(out)
    ranked = [board for board in boards if not board.runs[0].only_measures]
    names = field_names(ranked, fields)
    ranked = [replace(board, fields=names) for board in ranked]
    pages = [(board, overview(board), sections_of(board)) for board in ranked]
    protocols, tools = used_protocols(boards), tool_pages(boards)
    write_whole(out / _MARKER, json.dumps({"format": _FORMAT, "provise_version": __version__}))
    images = ReportImages(out / "images")
    gallery = gallery_data(boards, images)
    sections = [(board, section) for board, _, own in pages for section in own]
    plots = {plot.name: as_svg(board, plot) for board, own in sections for plot in own.plots}
    plotted = [(page, *page.plots(gallery)) for page in tools]
    plots |= {name: svg for *_, own in plotted for name, svg in own.items()}
    files = _files([*(section for _, section in sections), *tools], plots)
    script = "".join(read_text(_PAGE / name) for name in _SCRIPTS)
    text = render(
        _PAGE / "index.html",
        pages=pages,
        boards=boards,
        protocols=protocols,
        tools=tools,
        plots=[(page, Markup(html)) for page, html, _ in plotted if html],
        gallery=gallery,
        files={name: _base64(content) for name, content in files.items()},
        version=__version__,
        used_marks=used_marks,
        WRONG=WRONG,
        OUTCOMES=OUTCOMES,
        PROMPT_CHECK_MEANINGS=PROMPT_CHECK_MEANINGS,
        NEAR_FLOOR=NEAR_FLOOR,
        MOST_REPLAYS=MOST_REPLAYS,
        style=Markup("".join(read_text(_PAGE / name) for name in _STYLES)),
        script=Markup(script),
        script_digest=_base64(hashlib.sha256(script.encode()).digest()),
    )
    earlier = _linked_files(out)
    for name, content in files.items():
        write_whole(out / name, content)
    write_whole(out / "index.html", text.encode(errors="replace"))
    for name in earlier - files.keys():
        (out / name).unlink(missing_ok=True)
    images.drop_unused()
    return out / "index.html"


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _files(parts: Sequence[Section | ToolPage], plots: Mapping[str, str]) -> dict[str, bytes]:
    """The tables and plots, by their paths in the report."""
    tables = [file for part in parts for file in part.files()]
    files = {f"tables/{name}": text.encode(errors="replace") for name, text in tables}
    for name, svg in plots.items():
        files |= {f"plots/{name}.svg": svg.encode(), f"plots/{name}.pdf": as_pdf(svg)}
    return files


def _linked_files(out: Path) -> set[str]:
    """Those that an earlier page offered, and none that the user has put beside them."""
    page = out / "index.html"
    return set(_LINKED_FILE.findall(page.read_text("utf-8", "replace") if page.is_file() else ""))
