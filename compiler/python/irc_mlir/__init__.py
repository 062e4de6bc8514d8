"""Compiles MLIR to C with irc, and calls it on NumPy arrays.

`irc_mlir.ir` and `irc_mlir.dialects` build IR, as MLIR's own bindings do.
"""
from . import ir
from ._errors import BuildError, Error, ExecutionError, MLIRError, OutOfMemoryError
from ._library import libirc as _libirc
from ._program import Function, Layer, Program, compile
from ._translate import Translation, translate

__all__ = ["BuildError", "Error", "ExecutionError", "Function", "Layer", "MLIRError", "OutOfMemoryError", "Program",
           "Translation", "compile", "ir", "translate"]
__version__: str = _libirc.irc_version().decode()
