"""The affine dialect."""
from collections.abc import Iterator, Sequence
from typing import Any

from .. import ir
from ._classes import Point, complete_dialect, values_of
from ._loops import Conditional, Loop, enter


def _bound(bound: Any, operands: Any, context: ir.Context | None) -> tuple[list[Any], Any]:
    if isinstance(bound, (ir.AffineMap, ir.AffineMapAttr)):
        return values_of(operands), bound
    if operands:
        raise ValueError("a bound takes operands only if it is an AffineMap")
    if isinstance(bound, int):
        return [], ir.AffineMap.get_constant(bound, context)
    return values_of(bound), ir.AffineMap.get_identity(1, context)


class AffineForOp(Loop, op="affine.for"):
    """Each bound is a Python integer, a value, or a map with operands."""

    def __init__(self, lower_bound: Any, upper_bound: Any, step: int | None = None, iter_args: Any = None, *,
                 lower_bound_operands: Any = None, upper_bound_operands: Any = None, loc: ir.Location | None = None,
                 ip: Point = None) -> None:
        context = loc.context if loc else None
        lower_operands, lower_map = _bound(lower_bound, lower_bound_operands, context)
        upper_operands, upper_map = _bound(upper_bound, upper_bound_operands, context)
        super().__init__(lower_operands, upper_operands, iter_args, lower_map, upper_map, 1 if step is None else step,
                         loc=loc, ip=ip)
        self._add_body(ir.IndexType.get(self.context))


def for_(start: Any, stop: Any = None, step: int | None = None, iter_args: Any = None, *,
         loc: ir.Location | None = None, ip: Point = None) -> Iterator[Any]:
    """For `for i in for_(0, n):`, whose statements build the loop's body."""
    if stop is None:
        start, stop = 0, start
    return enter(AffineForOp(start, stop, step, iter_args, loc=loc, ip=ip))


class AffineIfOp(Conditional, op="affine.if"):
    def __init__(self, cond: ir.IntegerSet, results_: Sequence[ir.Type] | None = None, *, cond_operands: Any = None,
                 has_else: bool = False, loc: ir.Location | None = None, ip: Point = None) -> None:
        super().__init__(results_, cond_operands, cond, loc=loc, ip=ip)
        self._add_blocks(has_else)


__getattr__ = complete_dialect(globals(), "affine")
