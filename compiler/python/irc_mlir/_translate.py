"""From any kind of input to C."""
import io
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _jax, ir
from ._library import decode

Option = str | int | bool | None

# Any module that defines a function has one of the first two, and hardly any path does.
_MARKS_OF_TEXT = "{\n\0"


@dataclass(frozen=True, repr=False)
class Translation:
    """What irc wrote. `parts` has the bytes of each file, under its name in libirc."""

    parts: Mapping[str, bytes]

    @property
    def source(self) -> str:
        return decode(self.parts["source"])

    @property
    def header(self) -> str:
        return decode(self.parts["header"])

    @property
    def weights(self) -> bytes:
        """The file of the option `weights`."""
        return self.parts["weights"]

    @property
    def report(self) -> str:
        """The table of the option `report`."""
        return decode(self.parts["report"])

    def __repr__(self) -> str:
        return f"<Translation: {', '.join(f'{name} ({len(text)} bytes)' for name, text in self.parts.items())}>"


def _name_and_contents(source: Any) -> tuple[str, bytes]:
    if isinstance(source, str) and any(mark in source for mark in _MARKS_OF_TEXT):
        return "<string>", source.encode(errors="surrogateescape")
    if isinstance(source, (str, os.PathLike)):
        return os.fsdecode(source), Path(source).read_bytes()
    if isinstance(source, (bytes, bytearray, memoryview)):
        return "<bytes>", bytes(source)
    if _jax.is_staged(source):
        return "<jax>", _jax.bytecode(source)

    # A module of MLIR's own bindings. Its text suits more releases than its bytecode does.
    if hasattr(getattr(source, "operation", None), "get_asm"):
        text = io.BytesIO()
        source.operation.print(file=text, binary=True, enable_debug_info=True)
        return "<module>", text.getvalue()

    advice = "; call its lower() with example arguments first" if hasattr(source, "lower") else ""
    raise TypeError("expected a path, MLIR text or bytecode, a module, or JAX's Lowered or Exported, "
                    f"but got {type(source).__name__}{advice}")


def _module_of(source: object) -> ir.Module:
    if isinstance(source, ir.Module):
        return source
    if isinstance(source, (ir.Operation, ir.OpView)):
        return ir.Module._around(source)
    name, contents = _name_and_contents(source)
    return ir.Module._read(name, contents, ir.Context())


def _option_word(name: str, value: Option) -> str:
    if name == "opt_level":
        return f"-O{value}"
    return "--" + name.replace("_", "-") + ("" if value is True else f"={value}")


def translate(source: object, **options: Option) -> Translation:
    """Translates a module to C, and writes its header.

    `source` is a path, MLIR text or bytecode, a module, or JAX's Lowered or Exported. Each option is one of the irc
    command's: `fp="fast"` is --fp=fast, `in_place=True` is --in-place, and `opt_level=0` is -O0. `single_file` and
    `header` are on unless they are turned off.
    """
    defaults: dict[str, Option] = {} if options.get("emit") == "mlir" else {"single_file": True, "header": True}
    words = [_option_word(name, value) for name, value in {**defaults, **options}.items()
             if value is not None and value is not False]
    parts, remarks = _module_of(source)._compile(words)
    sys.stderr.write(remarks)
    return Translation(parts)
