"""The manual builds, and says what the code does."""

import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock, create_autospec

import griffe
import pytest
from PIL import Image

import provise
from provise.benchmarks.cards import library as cards
from provise.protocols.protocol import library
from tests.docs.generated import DOCS, GROUPS, api_reference, pictured_protocols
from tests.support.packages import scene

README = DOCS.parent / "README.md"
PUBLIC = [name for names in GROUPS.values() for name in names]
FUNCTIONS = [name for name in PUBLIC if inspect.isfunction(getattr(provise, name))]
# These wait for a person, pay a model or take most of a minute. Their arguments are checked.
NOT_RUN = ("demo", "review", "tune", "fit", "build", "freeze")


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_site_builds_with_every_page_and_no_broken_link():
    shutil.copytree(DOCS, "docs")
    order = Path(shutil.copy(DOCS.parent / "mkdocs.yml", ".")).read_text(encoding="utf-8")
    subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], check=True)
    pages = {path.relative_to(DOCS).as_posix() for path in DOCS.rglob("*.md")} - {"README.md"}
    assert {name for name in pages if f"- {name}" not in order} == set()
    assert {name for name in pages if f"({name})" not in page("README.md")} == set()
    assert "Glossary" in Path("site/index.html").read_text(encoding="utf-8")


def test_the_readmes_links_lead_somewhere():
    links = re.findall(r"\]\((?!https:)([^)#]+)", README.read_text(encoding="utf-8"))
    assert links
    assert [link for link in links if not (README.parent / link).exists()] == []


def test_the_api_reference_is_whole_and_current():
    assert {*PUBLIC, "plugin", "__version__"} == set(provise.__all__)
    assert page("api.md") == api_reference(), "Run `make docs`."
    assert [name for name in provise.plugin.__all__ if f"`{name}`" not in page("plugins.md")] == []


def test_every_protocol_card_and_metric_is_described():
    assert [p.name for p in library() if f"`{p.name}`" not in page("drawings.md")] == []
    shown = re.findall(r"images/drawings/(\w+)\.webp", page("drawings.md"))
    assert sorted(shown) == sorted(protocol.name for protocol in pictured_protocols())
    listed = re.findall(r"^\| `([\w-]+)` \| (?:yes|no) \|", page("benchmarks.md"), re.MULTILINE)
    assert sorted(listed) == sorted(card.name for card in cards())
    assert f"{len(listed)} public benchmarks" in README.read_text(encoding="utf-8")
    metrics = [m["name"] for m in provise.list_("metrics") if not m["name"].startswith("paper_")]
    assert [name for name in metrics if f"`{name}`" not in page("metrics.md")] == []


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.slow
def test_a_docstring_gives_each_argument_and_an_example_that_works(name, monkeypatch):
    function = getattr(provise, name)
    signature, text = inspect.signature(function), inspect.getdoc(function)
    sections = {
        s.kind.value: s.value for s in griffe.Docstring(text).parse("google", warnings=False)
    }
    assert [p.name.lstrip("*") for p in sections["parameters"]] == list(signature.parameters)
    (example,) = re.findall(r"```python\n(.*?)```", sections["admonition"].description, re.DOTALL)
    assert f"provise.{name}(" in example
    run = provise.run("synth", "control:oracle", tasks="counting", limit=2, progress=False)
    Path("labels.csv").write_text("id,drawn\ncounting-0000,1\n")
    Path("scores.csv").write_text("clip,mos\n" + "".join(f"{n},{n * n % 7}\n" for n in range(30)))
    if name in NOT_RUN:
        monkeypatch.setattr(provise, name, create_autospec(function, return_value=MagicMock()))
    exec(example, {"provise": provise, "run": run, "photo": Image.fromarray(scene())})
