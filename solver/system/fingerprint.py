"""Digests of the code behind a result, so that the cache never serves another game's answer."""

import hashlib
import inspect
import marshal
import os
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from games.rules import Rules

_ROOT = Path(__file__).parents[2]
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_OURS_OR_INSTALLED = (
    *(f"{_ROOT / package}{os.sep}" for package in ("games", "solver")),
    *_INSTALLED,
    "<frozen",
    "<string>",  # as dataclasses and named tuples make their methods
)
_PYDANTICS_OWN = ("__", "_abc", "model_")  # how the names of its members start


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@cache
def of_files(patterns: tuple[str, ...]) -> str:
    paths = sorted(str(path) for pattern in patterns for path in _ROOT.glob(pattern))
    return digest(b"\0".join(Path(path).read_bytes() for path in paths))


def of_kind(rules: Rules) -> str:
    """Of a researcher's subclass: its code, and all that the code refers to. Empty for ours."""
    own = [kind for kind in type(rules).__mro__ if issubclass(kind, Rules)]
    own = [kind for kind in own if not kind.__module__.startswith("games.")]
    named = [item for kind in own for item in vars(kind).items()]
    members = [member for name, member in named if not name.startswith(_PYDANTICS_OWN)]
    members += [_source(kind) for kind in own]
    return digest(b"\0".join(_parts(members, set()))) if own else ""


def rules_are_patched() -> bool:
    """Whether a function of `games` has been replaced. What it then gives is never kept."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("games.")]
    members = [member for module in modules for member in vars(module).values()]
    classes = {m for m in members if isinstance(m, type) and m.__module__.startswith("games.")}
    members += [member for kind in classes for member in vars(kind).values()]
    return any(_is_foreign(_function(m)) or type(m).__module__ == "unittest.mock" for m in members)


def _parts(values: list[object], seen: set[int]) -> Iterator[bytes]:
    for value in map(_function, values):
        fresh = _is_foreign(value) and id(value) not in seen
        if fresh:
            seen.add(id(value))
        if fresh and isinstance(value, FunctionType):
            yield marshal.dumps(value.__code__, 2)  # later versions vary with reference counts
            used = [value.__globals__.get(name) for name in _names(value.__code__)]
            cells = inspect.getclosurevars(value).nonlocals.values()
            yield from _parts([*used, *cells, value.__defaults__], seen)
        elif fresh:
            yield from _parts([v for k, v in vars(value).items() if k[:2] != "__"], seen)
        elif callable(value):
            yield str(getattr(value, "__qualname__", value)).encode()
        else:  # an object that is told by its address makes a new key each run, which is safe
            yield value.tobytes() if hasattr(value, "tobytes") else repr(value).encode()


def _names(code: CodeType) -> list[str]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))
    return [*code.co_names, *inner]


def _function(member: object) -> object:
    """That of a property or a class method; anything else is left as it is."""
    if isinstance(member, property):
        return member.fget
    return member.__func__ if isinstance(member, classmethod | staticmethod) else member


def _is_foreign(thing: object) -> bool:
    if isinstance(thing, FunctionType):
        known = thing.__code__.co_filename.startswith(_OURS_OR_INSTALLED)
        return not known or thing.__module__ == "__main__"
    path = getattr(thing, "__file__", None) if isinstance(thing, ModuleType) else None
    return bool(path) and not str(path).startswith(_OURS_OR_INSTALLED)


def _source(kind: type) -> str:
    """For a subclass in an installed package, whose functions are not looked into."""
    path = getattr(inspect.getmodule(kind), "__file__", "") or ""
    return digest(Path(path).read_bytes()) if path.startswith(_INSTALLED) else ""
