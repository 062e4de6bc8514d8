"""The tensor dialect."""
from collections.abc import Callable, Sequence
from typing import Any

from .. import ir
from ._classes import Op, Point, complete_dialect, inside, op_function, value_of
from ._slices import split_mixed


class EmptyOp(Op, op="tensor.empty"):
    """Each size is a Python integer or a value."""

    def __init__(self, sizes: Sequence[Any], element_type: ir.Type, *, encoding: ir.Attribute | None = None,
                 loc: ir.Location | None = None, ip: Point = None) -> None:
        dynamic, static = split_mixed(sizes)
        super().__init__(ir.RankedTensorType.get(static, element_type, encoding), dynamic, loc=loc, ip=ip)


def empty(sizes: Any, element_type: Any, *, encoding: ir.Attribute | None = None, loc: ir.Location | None = None,
          ip: Point = None) -> Any:
    """Takes what EmptyOp does, or as in MLIR 19, the tensor's type and its dynamic sizes."""
    if isinstance(sizes, ir.Type):
        return op_function("tensor.empty")(sizes, element_type, loc=loc, ip=ip)
    return EmptyOp(sizes, element_type, encoding=encoding, loc=loc, ip=ip).result


def generate(result: ir.RankedTensorType, dynamic_extents: Any, *, loc: ir.Location | None = None,
             ip: Point = None) -> Callable[[Callable[..., Any]], Any]:
    """Decorates a function from the indices to the element. The decorated name is the tensor."""
    def decorate(element_at: Callable[..., Any]) -> Any:
        tensor = op_function("tensor.generate")(result, dynamic_extents, loc=loc, ip=ip)
        body = tensor.owner.regions[0].blocks.append(*[ir.IndexType.get(result.context)] * result.rank)
        with inside(body, tensor.owner):
            ir.Operation.create("tensor.yield", operands=[value_of(element_at(*body.arguments))])
        return tensor
    return decorate


__getattr__ = complete_dialect(globals(), "tensor")
