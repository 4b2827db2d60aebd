"""Named, versioned functions. One definition feeds type checking, listings and the docs."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import walk_packages
from typing import Any, Literal, TypeVar, get_args, get_type_hints

from pydantic import create_model

from provise.core.errors import ProviseError, unknown
from provise.core.schema import Record, validated

F = TypeVar("F", bound=Callable[..., Any])
Method = Literal["deterministic", "learned", "vlm"]
PLUGIN_GROUP = "provise.plugins"
_OUR_PLUGINS = ("provise.tools", "provise.paper")


def type_name(annotation: Any) -> str:
    return " or ".join(
        getattr(member, "__name__", str(member)) for member in get_args(annotation) or (annotation,)
    )


@dataclass(frozen=True)
class Definition:
    """A registered function: positional arguments are its inputs, keyword-only its parameters."""

    name: str
    version: int
    method: Method
    function: Callable[..., Any]

    @property
    def summary(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split("\n\n")[0].split())

    @cached_property
    def inputs(self) -> dict[str, Any]:
        hints = get_type_hints(self.function)
        arguments = inspect.signature(self.function).parameters.values()
        return {arg.name: hints[arg.name] for arg in arguments if arg.kind != arg.KEYWORD_ONLY}

    @cached_property
    def output(self) -> Any:
        return get_type_hints(self.function)["return"]

    @cached_property
    def params(self) -> type[Record]:
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {
            arg.name: (hints[arg.name], ... if arg.default is arg.empty else arg.default)
            for arg in inspect.signature(self.function).parameters.values()
            if arg.kind == arg.KEYWORD_ONLY
        }
        return create_model(self.name, __base__=Record, **fields)

    def bind(self, params: Mapping[str, object]) -> partial[Any]:
        """Check the parameters, and return a function of the inputs alone."""
        return partial(self.function, **dict(validated(self.params, params)))


class Registry:
    """The definitions of one sort: ours, from the modules of `packages`, and plug-ins'."""

    def __init__(self, sort: str, *packages: str) -> None:
        self._sort, self._packages = sort, packages
        self._definitions: dict[str, Definition] = {}

    def register(
        self, *, version: int, name: str | None = None, method: Method = "deterministic"
    ) -> Callable[[F], F]:
        """Register a function, under its own name unless another is given."""

        def add(function: F) -> F:
            definition = Definition(name or function.__name__, version, method, function)
            owner = self._definitions.get(definition.name, definition).function.__module__
            if owner != function.__module__:
                raise ProviseError(
                    f"{function.__module__} and {owner} both register the {self._sort} "
                    f"{definition.name!r}. Rename one of them."
                )
            self._definitions[definition.name] = definition
            return function

        return add

    def _loaded(self, wanted: str | None = None) -> dict[str, Definition]:
        """The tools are slow to import, and are left out if the `wanted` name is found first."""
        for package in self._packages:
            _import_modules(package)
        _import_plugins()
        for package in _OUR_PLUGINS if wanted not in self._definitions else ():
            _import_modules(package)
        return self._definitions

    def __getitem__(self, name: str) -> Definition:
        if name not in self._loaded(name):
            raise unknown(self._sort, name, self._definitions)
        return self._definitions[name]

    def __contains__(self, name: str) -> bool:
        return name in self._loaded(name)

    def __iter__(self) -> Iterator[Definition]:
        return iter([definition for _, definition in sorted(self._loaded().items())])


@cache
def _import_modules(package: str) -> None:
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)


@cache
def _import_plugins() -> None:
    for plugin in entry_points(group=PLUGIN_GROUP):
        try:
            plugin.load()
        except Exception as error:
            raise ProviseError(
                f"The plug-in {plugin.name!r} failed to load: {error}. Fix or uninstall it."
            ) from error
