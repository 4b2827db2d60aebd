"""What a report has written."""

import csv
import html
import json
import re
from pathlib import Path


def table(name, out="out"):
    with Path(out, "tables", f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def words_of(page):
    """The text of its views, on one line."""
    main = page.read_text().partition("<main")[2].partition("</main>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", "", main)).split())


def data_of(page):
    return json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page.read_text())[1])
