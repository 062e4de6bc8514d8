"""A module for each dialect, with a class such as `AddOp` and a function such as `add` for each of its ops.

They are made from the rows that libirc reports, so every dialect has one. A file here adds to that what MLIR's bindings
also write by hand.
"""
import functools
import importlib
import importlib.abc
import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ..ir import OpView
from ._classes import CLASSES, complete_dialect
from ._rows import op_names
from ._spellings import MODULE_NAMES

_DIALECTS = {MODULE_NAMES.get(dialect, dialect): dialect for dialect in op_names()}


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Comes after Python's own, and so sees only the dialects that have no file."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        package, _, module = name.rpartition(".")
        return importlib.util.spec_from_loader(name, self) if package == __name__ and module in _DIALECTS else None

    def exec_module(self, module: ModuleType) -> None:
        members = vars(module)
        members["__getattr__"] = complete_dialect(members, _DIALECTS[module.__name__.rpartition(".")[2]])


sys.meta_path.append(_Importer())


@functools.cache
def _class_of(name: bytes) -> type[OpView]:
    dialect = name.decode().partition(".")[0]
    importlib.import_module(f"{__name__}.{MODULE_NAMES.get(dialect, dialect)}")
    return CLASSES[name.decode()]


def __getattr__(name: str) -> Any:
    if name not in _DIALECTS:
        raise AttributeError(f"irc has no dialect '{name}'")
    return importlib.import_module(f"{__name__}.{name}")


def __dir__() -> list[str]:
    return sorted(_DIALECTS)
