"""Jinja for pages and pictures. Text is escaped, and an unknown name is an error."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from provise.core.yaml_files import yaml_text
from provise.reports.formats import dollars, number, span


def render(template: Path, **values: Any) -> str:
    """`values` are also known to the templates that it imports from its folder."""
    templates = Environment(
        loader=FileSystemLoader(template.parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(number=number, span=span, dollars=dollars, yaml=yaml_text)
    templates.globals.update(values, zip=zip)
    return templates.get_template(template.name).render()
