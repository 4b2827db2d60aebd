"""Tell one Python function from another, alike in every process."""

import dis
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType
from typing import Any
from weakref import WeakKeyDictionary

from provise.core.hashing import digest

_PLAIN = (str, bytes, int, float, complex, PurePath, Enum, type(None))
_ASSIGNMENTS = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR")
_DEEPEST = 12  # Helpers and settings lie far shallower. This only ends a list that holds itself.
# A list or a dict may hold settings, or a log that the function fills. So each counts as it was
# when this process first met its owner.
_first_contents: WeakKeyDictionary[Any, dict[str, object]] = WeakKeyDictionary()


def fingerprint(function: object) -> str:
    """Covers its code, the helpers of its own module that it calls, and the plain values that they
    read. Of any other object, such as a pipeline and its weights, it covers only the type."""
    return digest(_callable(function, set()))[:16]


def _callable(function: object, seen: set[int]) -> object:
    if isinstance(function, partial):
        given = dict(enumerate(function.args)) | function.keywords
        return [_callable(function.func, seen), _variables(function, given, None, seen)]
    if isinstance(function, FunctionType):
        return _function(function, seen)
    owner = function.__self__ if isinstance(function, MethodType) else function
    called = function.__func__ if isinstance(function, MethodType) else type(owner).__call__
    names = _names(called.__code__) if isinstance(called, FunctionType) else set()
    # A torch module's call leads to `forward`.
    methods = [called, *(getattr(type(owner), name, None) for name in sorted({*names, "forward"}))]
    own = [method for method in methods if isinstance(method, FunctionType)]
    state = {name for method in own for name in _assigned(method.__code__)}
    settings = {k: v for k, v in getattr(owner, "__dict__", {}).items() if k not in state}
    code = [_function(method, seen) for method in own]
    return [type(owner).__qualname__, code, _variables(owner, settings, None, seen)]


def _function(function: FunctionType, seen: set[int]) -> object:
    if id(function) in seen:
        return function.__name__
    seen.add(id(function))
    code, module = function.__code__, function.__globals__
    read = {name: module[name] for name in _names(code) if name in module}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            value = cell.cell_contents
            # A decorator holds the function that it wraps, which is from another module.
            read[name] = _function(value, seen) if isinstance(value, FunctionType) else value
    state = _assigned(code)
    given = dict(enumerate(function.__defaults__ or ())) | (function.__kwdefaults__ or {})
    variables = {k: v for k, v in read.items() if k not in state} | given
    return digest([_code(code), _variables(function, variables, module, seen)])


def _variables(
    owner: object, variables: Mapping[Any, object], module: object, seen: set[int]
) -> object:
    first: dict[str, object] = {}
    with suppress(TypeError):  # Not every object can be a key.
        first = _first_contents.setdefault(owner, first)
    found = {}
    for name in sorted(variables, key=str):
        found[str(name)] = described = _value(value := variables[name], module, seen)
        if isinstance(value, list | dict | set):
            found[str(name)] = first.setdefault(f"{name} {id(value)}", described)
    return found


def _value(value: object, module: object, seen: set[int], depth: int = 0) -> object:
    inner = partial(_value, module=module, seen=seen, depth=depth + 1)
    if isinstance(value, _PLAIN):
        return repr(value)
    if isinstance(value, CodeType):
        return _code(value)
    if isinstance(value, FunctionType):
        ours = module is None or value.__globals__ is module
        return _function(value, seen) if ours else f"{value.__module__}.{value.__qualname__}"
    if depth < _DEEPEST and isinstance(value, list | tuple | dict):
        return list(map(inner, value.items() if isinstance(value, dict) else value))
    if depth < _DEEPEST and isinstance(value, set | frozenset):
        return sorted(map(digest, map(inner, value)))
    return type(value).__qualname__


def _code(code: CodeType) -> object:
    """Without its file and line numbers, which change nothing that it does."""
    return [code.co_code.hex(), code.co_names, _value(code.co_consts, None, set())]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _names(code: CodeType) -> set[str]:
    return {name for part in _nested(code) for name in part.co_names}


def _assigned(code: CodeType) -> set[str]:
    """A variable that the function itself sets, such as a counter, is no part of what it is."""
    steps = (step for part in _nested(code) for step in dis.get_instructions(part))
    return {step.argval for step in steps if step.opname in _ASSIGNMENTS}
