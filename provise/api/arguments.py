"""The forms in which programs give paths, names, images and records, and the check of them all."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, wraps
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, ParamSpec, TypeVar

from pydantic import BeforeValidator, ConfigDict, PlainValidator, TypeAdapter, ValidationError

from provise.core.errors import InputError, unknown
from provise.core.files import write_whole
from provise.vision.images import suffix_of
from provise.vision.in_memory import InMemory, as_file, is_in_memory

P = ParamSpec("P")
R = TypeVar("R")


class ArgumentError(InputError, TypeError):
    """An argument of the wrong type or name. It is a `TypeError` too, as Python's own would be."""


def _one_of(what: str, fits: Callable[[Any], bool]) -> PlainValidator:
    def check(value: object) -> object:
        if not fits(value):
            raise ValueError(f"give {what}")
        return value

    return PlainValidator(check)


def is_path(value: object) -> bool:
    return isinstance(value, str | PathLike)


def _is_records(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, bytes) and not is_in_memory(value)


def _as_list(given: object) -> object:
    """Such as a set, a dict's keys, or what `glob` yields."""
    is_one = is_path(given) or is_in_memory(given)
    return list(given) if isinstance(given, Iterable) and not is_one else given


FilePath = Annotated[str | PathLike[str], _one_of("a path", is_path)]
AnyImage = Annotated[
    str | PathLike[str] | InMemory,
    _one_of("a path, a PIL image, an array or bytes", lambda v: is_path(v) or is_in_memory(v)),
]
Data = Annotated[
    str | PathLike[str] | Iterable[Any],
    _one_of("a name, a path, a Dataset or a list of dicts", lambda v: is_path(v) or _is_records(v)),
]
Names = Annotated[str | Sequence[str] | None, BeforeValidator(_as_list)]
FilePaths = Annotated[FilePath | Sequence[FilePath], BeforeValidator(_as_list)]
AnyImages = Annotated[AnyImage | Sequence[AnyImage], BeforeValidator(_as_list)]
RouteChoices = Mapping[str, FilePaths]


def optional_path(place: FilePath | None) -> Path | None:
    return None if place is None else Path(place).expanduser()


def name_or_path(place: FilePath) -> str | Path:
    """A string may be a built-in name; a path object is always a file."""
    return place if isinstance(place, str) else Path(place)


def listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names or ()


def flattened(given: Iterable[Any]) -> list[Any]:
    """Arguments that are each one thing, or a list of such."""
    return [one for each in given for one in (each if isinstance(each, list) else [each])]


def route_names(routes: RouteChoices | None) -> dict[str, str | list[str]]:
    return {
        task: fspath(route) if isinstance(route, str | PathLike) else [fspath(r) for r in route]
        for task, route in (routes or {}).items()
    }


@contextmanager
def as_files(given: Iterable[AnyImage]) -> Iterator[list[str | Path]]:
    """Images in memory become numbered files, which last to the block's end."""
    with TemporaryDirectory(prefix="provise-images-") as folder:

        def saved(number: int, image: AnyImage) -> str | Path:
            if isinstance(image, str | PathLike):
                return name_or_path(image)
            data = as_file(image)
            write_whole(path := Path(folder, f"image-{number}{suffix_of(data)}"), data)
            return path

        yield [saved(number, image) for number, image in enumerate(given, 1)]


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Hold a public function's arguments to their annotations, or raise `InputError`."""
    signature = inspect.signature(function)

    @cache
    def adapter(name: str) -> TypeAdapter[Any]:
        config = ConfigDict(arbitrary_types_allowed=True)
        return TypeAdapter(signature.parameters[name].annotation, config=config)

    def conformed(name: str, value: object) -> object:
        try:
            return adapter(name).validate_python(value)
        except ValidationError as error:
            mend = error.errors()[0]["msg"].removeprefix("Value error, ")
            found = f"`{name}` of {function.__name__}() cannot be {value!r:.80}"
            raise ArgumentError(f"{found}: {mend[0].lower()}{mend[1:]}.") from None

    @wraps(function)
    def checking(*args: P.args, **kwargs: P.kwargs) -> R:
        for name in kwargs.keys() - signature.parameters.keys():
            known = signature.parameters.keys() - {"self"}
            raise ArgumentError(unknown(f"argument of {function.__name__}()", name, known))
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise ArgumentError(f"{function.__name__}(): {error}.") from None
        for name, value in bound.arguments.items():
            if signature.parameters[name].kind is inspect.Parameter.VAR_POSITIONAL:
                bound.arguments[name] = tuple(conformed(name, each) for each in value)
            elif name != "self":
                bound.arguments[name] = conformed(name, value)
        return function(*bound.args, **bound.kwargs)

    return checking
