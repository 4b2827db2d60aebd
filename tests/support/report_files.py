"""What a report has written."""

import csv
import json
import re
from pathlib import Path


def table(name, out="out"):
    with Path(out, "tables", f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def data_of(page):
    return json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page.read_text())[1])
