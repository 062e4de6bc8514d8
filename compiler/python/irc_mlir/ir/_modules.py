"""Modules and symbol tables."""
from __future__ import annotations

import itertools
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .._library import c_strings, encode, libirc, libirc_without_gil
from ._attributes import StringAttr
from ._context import Context, Handle, handle_of, resolve_context
from ._locations import Location, resolve_location
from ._operations import Block, InsertionPoint, Operation, _Op


class Module(Handle):
    @staticmethod
    def create(loc: Location | None = None) -> Module:
        location = resolve_location(loc)
        context = location.context

        def create_there() -> Any:
            libirc.irc_push_location(handle_of(location, Location, context))
            try:
                return libirc.irc_module_create(b"<module>")
            finally:
                libirc.irc_pop_location()

        return Module._adopt(context, context._call(create_there))

    @staticmethod
    def _read(name: str, contents: bytes, context: Context | None) -> Module:
        context = resolve_context(context)
        return Module._adopt(context,
                             context._call(libirc_without_gil.irc_module_parse, encode(name), len(contents), contents))

    @staticmethod
    def parse(asm: str | bytes, context: Context | None = None) -> Module:
        """From text or bytecode."""
        contents = asm.encode(errors="surrogateescape") if isinstance(asm, str) else bytes(memoryview(asm))
        return Module._read("<string>", contents, context)

    @staticmethod
    def parseFile(path: str | os.PathLike[str], context: Context | None = None) -> Module:
        return Module._read(os.fspath(path), Path(path).read_bytes(), context)

    @staticmethod
    def _around(op: _Op) -> Module:
        """The module of an op. A detached `builtin.module`, or one that is nested, is copied into a new one."""
        if op.operation.name != "builtin.module":
            raise ValueError(f"expected a whole module, but got '{op.operation.name}'")
        raw = libirc.irc_op_get_module(op._handle)
        if raw and not op.attached:
            return Module._adopt(op.context, raw)

        module = Module.create(op.location)
        op.clone(InsertionPoint(module.body))
        return module

    @property
    def operation(self) -> Operation:
        return Operation._adopt(self.context, libirc.irc_module_get_op(self._raw))

    @property
    def body(self) -> Block:
        return Block._adopt(self.context, libirc.irc_module_get_body(self._raw))

    def _compile(self, options: Sequence[str]) -> tuple[dict[str, bytes], str]:
        return self.context._output(libirc_without_gil.irc_module_compile, self._raw, *c_strings(options))

    def _run_passes(self, passes: str) -> None:
        self.context._call(libirc_without_gil.irc_module_run_passes, self._raw, encode(passes), 0, None)

    def __str__(self) -> str:
        return str(self.operation)


def parse_operation(source: str, name: str, context: Context | None) -> Any:
    """The parser puts a module around any other op."""
    module = Module._read(name or "<string>", source.encode(errors="surrogateescape"), context)
    if re.match(r'(\s|//.*|[#!].*)*("?builtin\.)?module\b', source):
        return module.operation.opview
    if len(module.body.operations) != 1:
        raise ValueError(f"expected one operation, but the source has {len(module.body.operations)}")
    return module.body.operations[0].detach_from_parent()


class SymbolTable:
    """The symbols that are directly inside an op."""

    def __init__(self, operation: _Op) -> None:
        if not operation.regions or not operation.regions[0].blocks:
            raise TypeError("Operation is not a Symbol Table.")
        self._block: Block = operation.regions[0].blocks[0]

    def _symbols(self) -> dict[str, Any]:
        return {name.value: op for op in self._block if (name := op.attributes.get("sym_name")) is not None}

    def __contains__(self, name: str) -> bool:
        return name in self._symbols()

    def __getitem__(self, name: str) -> Any:
        return self._symbols()[name]

    def __delitem__(self, name: str) -> None:
        self[name].erase()

    def erase(self, operation: _Op) -> None:
        operation.erase()

    def insert(self, operation: _Op) -> StringAttr:
        """Moves a symbol here, and gives it a new name if its own is taken."""
        name = self.get_symbol_name(operation).value
        taken = {each.attributes["sym_name"].value for each in self._block
                 if each != operation and "sym_name" in each.attributes}
        candidates = itertools.chain([name], (f"{name}_{number}" for number in itertools.count()))
        self.set_symbol_name(operation, next(each for each in candidates if each not in taken))
        if not operation.attached or operation.block != self._block:
            self._block.append(operation)
        return self.get_symbol_name(operation)

    @staticmethod
    def get_symbol_name(symbol: _Op) -> StringAttr:
        if "sym_name" not in symbol.attributes:
            raise ValueError("Expected operation to have a symbol name.")
        return StringAttr(symbol.attributes["sym_name"])

    @staticmethod
    def set_symbol_name(symbol: _Op, name: str) -> None:
        symbol.attributes["sym_name"] = StringAttr.get(name, symbol.context)

    @staticmethod
    def get_visibility(symbol: _Op) -> StringAttr:
        return StringAttr(symbol.attributes.get("sym_visibility") or StringAttr.get("public", symbol.context))

    @staticmethod
    def set_visibility(symbol: _Op, visibility: str) -> None:
        symbol.attributes["sym_visibility"] = StringAttr.get(visibility, symbol.context)
