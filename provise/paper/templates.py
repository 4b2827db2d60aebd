"""Turn a template with Python's single braces into one of our prompts."""

import re
from dataclasses import dataclass
from string import Formatter
from typing import Literal

from provise.core.errors import InputError
from provise.paper.task import JUDGED, Task

Hints = dict[str, Literal["required", "optional"]]

# What stands for each name where the record's metadata has no key of that name.
_USUAL = {
    "question": "question",
    "human_instruction_text": "question",
    "caption": "question",
    "category": 'hints.category_name | default("object")',
    "subj": '""',
    "obj": '""',
    "n_images": "views | length",
}
_NAMES_OF_READER = {
    "label_code": ("label_count", "label_list", "label_slots"),
    "trajectory": ("start_point",),
    JUDGED: ("answer_format",),
}
_START = (
    '({{ "%.3f" | format(hints.start_point[0]) }}, {{ "%.3f" | format(hints.start_point[1]) }})'
)
_TRUTH = re.compile(r"(^|_)(answers?|ground_truth|gt|truth|solution)(_|$)", re.IGNORECASE)
_HARMLESS = ("answer_format", "answer_type", "answer_unit")
_FIELD = re.compile(r"(?<!\{)(?:\{\{)*\{(\w+)")


@dataclass(frozen=True)
class Template:
    prompt: str
    hints: Hints


def names_in(template: str) -> list[str]:
    """The names that a template asks for, however it goes on to format them."""
    return _FIELD.findall(template)


def refuse_truth(text: str, what: str) -> None:
    for name in names_in(text):
        if _TRUTH.search(name) and name not in _HARMLESS:
            raise InputError(f"its {what} names {{{name}}}, which would give the answer away.")


def supplied_names(task: Task) -> tuple[str, ...]:
    """These take more of a record than its question holds, so they are worked out as it loads."""
    return ("id", "choices", "choices_text", *_NAMES_OF_READER.get(task.reader, ()))


def translate_template(task: Task) -> Template:
    template, supplied = task.template, supplied_names(task)
    refuse_truth(template, "template")
    try:
        parts = list(Formatter().parse(template))
    except ValueError as error:
        raise InputError(f"its template cannot be filled in ({error}).") from None
    prompt, hints = "", Hints()
    for literal, name, form, conversion in parts:
        prompt += literal.replace("{", '{{ "{" }}')
        if name is None:
            continue
        if form or conversion or not name.isidentifier() or name.startswith("_"):
            raise InputError(f"its template's field {name!r} is more than a plain name.")
        hints[name] = "required" if name in supplied else "optional"
        if name == "category":
            hints["category_name"] = "optional"
        if name in supplied:
            prompt += _START if name == "start_point" else f"{{{{ hints.{name} }}}}"
        else:
            unknown = f'"{{{name}}}"'
            prompt += f"{{{{ hints.{name} | default({_USUAL.get(name, unknown)}) }}}}"
    return Template(prompt, hints)
