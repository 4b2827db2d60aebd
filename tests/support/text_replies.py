"""Reading one reply, with no run around it."""

from pathlib import Path

from provise.core.errors import NoAnswer
from provise.core.samples import ImageFile, Option, Question
from provise.language.replies import extract

THINGS = ("the red cup", "a lamp", "the sofa", "the door")
SOURCE = ImageFile(path=Path("source.png"), digest="", width=640, height=480)


def read(reply, kind="choice", options=THINGS, scale=(1, 1), text="?"):
    """The plain answer, or None."""
    listed = tuple(Option(label=chr(65 + n), text=words) for n, words in enumerate(options))
    question = Question(id="q", task="t", text=text, kind=kind, options=listed, images=(SOURCE,))
    try:
        return extract(reply, question, scale).plain()
    except NoAnswer:
        return None
