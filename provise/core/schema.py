"""The base of every validated record, and validation errors in plain words."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from provise.core.errors import InputError

M = TypeVar("M", bound=BaseModel)


class Record(BaseModel):
    """Immutable data that refuses unknown fields and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def validated(model: type[M], data: object) -> M:
    """Build `model` from a user's data, or raise an `InputError` that names each bad field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = []
        for problem in error.errors(include_url=False):
            field = ".".join(map(str, problem["loc"]))
            message = problem["msg"].removeprefix("Value error, ")
            if problem["type"] == "missing":
                problems.append(f"`{field}` is missing; add it")
            elif problem["type"] == "extra_forbidden":
                known = ", ".join(model.model_fields) or "none"
                hint = f" (known: {known})" if len(problem["loc"]) == 1 else ""
                problems.append(f"`{field}` is not known; remove or rename it{hint}")
            elif field:
                problems.append(f"`{field}`: {message} (found {problem['input']!r:.80})")
            else:
                problems.append(message)
        raise InputError("; ".join(problems).rstrip(".") + ".") from None


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """In the strict form that providers ask for: every field required, and no other."""
    required = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **required}


def strict_schema(form: type[BaseModel]) -> dict[str, Any]:
    """A model's schema in that form, and with no defaults."""
    schema = form.model_json_schema()
    for model in (schema, *schema.get("$defs", {}).values()):
        model |= object_schema(model["properties"])
        for field in model["properties"].values():
            for keyword in ("default", "pattern", "maxItems"):  # Some providers refuse these.
                field.pop(keyword, None)
    return schema
