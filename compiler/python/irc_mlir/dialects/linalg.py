"""The linalg dialect. The body of a named op is implied, so none is built."""
import enum
from collections.abc import Callable
from typing import Any

from .. import ir
from ._classes import CLASSES, Point, complete_dialect, inside, op_function, values_of
from ._rows import Row, enum_of, op_names
from ._spellings import function_name

IteratorType = enum.IntEnum("IteratorType", ["parallel", "reduction"], start=0)
TypeFn = enum_of("TypeFn", "linalg.matmul", "cast")
ElementwiseKind = enum_of("ElementwiseKind", "linalg.elementwise", "kind")


def fill_builtin_region(op: ir.Operation | ir.OpView) -> None:
    """Does nothing, since irc gives a named op its body when it verifies or prints the module."""


def generic(*arguments: Any, loc: ir.Location | None = None, ip: Point = None, **keywords: Any) -> Any:
    """`generic(inputs, outputs, indexing_maps, iterator_types)` decorates a function on elements.

    The decorated name is the op's result. With the result types first, it builds the op with an empty region.
    """
    if len(arguments) != 4:
        return op_function("linalg.generic")(*arguments, loc=loc, ip=ip, **keywords)

    def decorate(compute: Callable[..., Any]) -> Any:
        op = CLASSES["linalg.generic"](*arguments, loc=loc, ip=ip, **keywords)
        body = op.regions[0].blocks.append(*(getattr(type, "element_type", type) for type in op.operands.types))
        with inside(body, op):
            ir.Operation.create("linalg.yield", operands=values_of(compute(*body.arguments)))
        return op.result if len(op.results) == 1 else op.results or op
    return decorate


def _named_op(op: str) -> Callable[..., Any]:
    plain, row = op_function(op), Row(op)
    takes_list = row.operands[0].name == "inputs"
    # MLIR's function writes this default out.
    defaults = {attr.name: TypeFn.cast_signed for attr in row.attrs if attr.name == "cast"}

    def function(*ins: Any, outs: Any = None, **keywords: Any) -> Any:
        if outs is None:
            return plain(*ins, **keywords)
        keywords = {**defaults, **keywords}
        return plain(list(ins), outs, **keywords) if takes_list else plain(*ins, *values_of(outs), **keywords)

    function.__name__ = function.__qualname__ = function_name(op)
    function.__doc__ = f"Builds `{op}` from its inputs, and `outs=[...]`."
    return function


_NAMED_OPS = [op for op in op_names()["linalg"] if op != "linalg.generic"
              and [part.name for part in Row(op).operands] in (["inputs", "outputs"], ["input", "init"])]

__getattr__ = complete_dialect(globals(), "linalg", {function_name(op): _named_op(op) for op in _NAMED_OPS})
