"""The forms in which programs give paths, names, images and records, and the check of them all."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, signature
from os import PathLike, fspath
from os.path import expanduser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, ParamSpec, TypeVar, get_args

from pydantic import BeforeValidator, ConfigDict, PlainValidator, ValidationError, validate_call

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
    # Unlike `Path`'s, this leaves a name as it is spelled, and words such as `~5 m` too.
    return expanduser(place) if isinstance(place, str) else Path(place).expanduser()  # noqa: PTH111


def listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names or ()


def flattened(given: Iterable[Any]) -> list[Any]:
    """Arguments that are each one thing, or a list of such."""
    return [one for each in given for one in (each if isinstance(each, list) else [each])]


def route_names(routes: RouteChoices | None) -> dict[str, str | list[str]]:
    def named(route: FilePath) -> str:
        return fspath(name_or_path(route))

    return {
        task: named(route) if isinstance(route, str | PathLike) else list(map(named, route))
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


@dataclass(frozen=True)
class Default:
    """The default of a keyword in `**options: Unpack[...]`, where it is not None."""

    value: object


def _parameters(function: Callable[..., object]) -> Iterator[Parameter]:
    """With each of `**options: Unpack[...]` as a keyword of its own."""
    for parameter in signature(function).parameters.values():
        if parameter.kind is not Parameter.VAR_KEYWORD:
            yield parameter
            continue
        for name, hint in get_args(parameter.annotation)[0].__annotations__.items():
            default = next((a.value for a in get_args(hint) if isinstance(a, Default)), None)
            yield Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=hint)


def _in_words(function: str, parameters: Sequence[Parameter], problem: Mapping[str, Any]) -> str:
    place, fix = problem["loc"][0], problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "unexpected_keyword_argument":
        return str(
            unknown(f"argument of {function}()", place, {p.name for p in parameters} - {"self"})
        )
    if problem["type"].startswith("missing"):
        return f"{function}() is missing a required argument: {place!r}."
    if problem["type"] == "unexpected_positional_argument":
        return f"{function}() was given too many positional arguments. Give the others by name."
    positional = [p.name for p in parameters if p.kind is not p.KEYWORD_ONLY]
    name = positional[min(place, len(positional) - 1)] if isinstance(place, int) else place
    return (
        f"`{name}` of {function}() cannot be {problem['input']!r:.80}: {fix[0].lower()}{fix[1:]}."
    )


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Hold a public function's arguments to their annotations, or raise `InputError`."""
    parameters = list(_parameters(function))

    # It stands in for the function, so that no error from within is taken for a wrong argument.
    def arguments(*args: Any, **kwargs: Any) -> Any:
        return args, kwargs

    whole = signature(function).replace(parameters=parameters)
    arguments.__signature__ = whole  # type: ignore[attr-defined]
    arguments.__annotations__ = {p.name: p.annotation for p in parameters if p.name != "self"}
    config = ConfigDict(arbitrary_types_allowed=True, defer_build=True)
    conformed = validate_call(config=config)(arguments)

    @wraps(function)
    def checking(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            args, kwargs = conformed(*args, **kwargs)
        except ValidationError as error:
            raise ArgumentError(
                _in_words(function.__name__, parameters, error.errors()[0])
            ) from None
        return function(*args, **kwargs)

    checking.__signature__ = whole  # type: ignore[attr-defined]
    return checking
