"""`name,key=value,…`: how models and built-in benchmarks are named, with their settings."""

import re

from provise.core.errors import InputError


def split_settings(spec: str) -> tuple[str, dict[str, str]]:
    """A comma starts a setting only before `key=`, so a value may hold commas of its own."""
    name, *pairs = re.split(r",\s*(?=[\w-]+=)", spec)
    if "," in name:
        raise InputError("a setting has no value. Write settings as NAME,KEY=VALUE.")
    settings = dict(pair.split("=", 1) for pair in pairs)
    if len(settings) < len(pairs):
        raise InputError("a setting is given twice. Remove one.")
    return name, settings
