"""Write a report's folder: one page, its images, and its tables."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from provise.baselines.floors import FLOORS
from provise.core.errors import InputError
from provise.core.files import write_whole
from provise.core.text_files import read_text
from provise.core.version import __version__
from provise.reports.boards import Board, load_boards
from provise.reports.figures import NEAR_FLOOR
from provise.reports.gallery import MOST_REPLAYS, gallery_data
from provise.reports.images import ReportImages
from provise.reports.protocols import protocol_cards
from provise.reports.tables import exports
from provise.reports.templates import render
from provise.reports.tool_pages import ToolPage, tool_pages
from provise.verification.tool import TOOLS

_PAGE = Path(__file__).with_name("page")
_MARKER = "report.json"
_FORMAT = "provise.report.v1"
OUTCOMES = {
    "correct": ("✓", "Correct"),
    "incorrect": ("✕", "Incorrect"),
    "no_answer": ("?", "No answer"),
    "refused": ("⊘", "Refused"),
    "unscored": ("○", "Unscored"),
    "error": ("!", "Error"),
}


def check_free(out: Path) -> None:
    """Refuse a folder that holds anything but an earlier report."""
    marker = out / _MARKER
    earlier = marker.is_file() and _FORMAT.encode() in marker.read_bytes()
    if out.is_file() or (any(out.glob("[!.]*")) and not earlier):
        raise InputError(f"{out} holds other files. Give --out a new or empty folder.")


def write_report(runs: Sequence[Path], out: Path) -> Path:
    boards = load_boards(runs)
    check_free(out)
    cards, tools = protocol_cards(boards), tool_pages(boards)
    write_whole(out / _MARKER, json.dumps({"format": _FORMAT, "provise_version": __version__}))
    images = ReportImages(out / "images")
    gallery = gallery_data(boards, images) | {"outcomes": OUTCOMES}
    script = read_text(_PAGE / "gallery.js")
    text = render(
        _PAGE / "index.html",
        boards=boards,
        cards=cards,
        tools=tools,
        plots=[(page, Markup(html)) for page in tools if (html := page.plots(gallery))],
        gallery=gallery,
        version=__version__,
        FLOORS=FLOORS,
        OUTCOMES=OUTCOMES,
        NEAR_FLOOR=NEAR_FLOOR,
        MOST_REPLAYS=MOST_REPLAYS,
        suffix=_suffix,
        style=Markup("".join(read_text(_PAGE / name) for name in ("page.css", "gallery.css"))),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    _write_tables(boards, tools, out / "tables")
    write_whole(out / "index.html", text.encode(errors="replace"))
    images.drop_unused()
    return out / "index.html"


def _suffix(board: int) -> str:
    """What sets the tables of a second benchmark apart from those of the first."""
    return f"-{board + 1}" if board else ""


def _write_tables(boards: Sequence[Board], tools: Sequence[ToolPage], folder: Path) -> None:
    files = {
        name.replace(".", f"{_suffix(number)}."): text
        for number, board in enumerate(boards)
        if not board.only_measures
        for name, text in exports(board)
    }
    for name in files:
        for stale in folder.glob(name.replace(".", "-[0-9]*.")):
            stale.unlink()
    for stale in [path for tool in TOOLS for path in folder.glob(f"{tool.name}-*")]:
        stale.unlink()
    files |= {name: text for page in tools for name, text in page.files()}
    for name, text in files.items():
        write_whole(folder / name, text.encode(errors="replace"))
