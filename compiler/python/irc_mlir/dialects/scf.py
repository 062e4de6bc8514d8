"""The scf dialect."""
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .. import ir
from ._classes import Op, Point, complete_dialect, inside, value_of, values_of
from ._loops import Conditional, Loop, enter
from ._slices import split_mixed
from .arith import index_value


class ForOp(Loop, op="scf.for"):
    def __init__(self, lower_bound: Any, upper_bound: Any, step: Any, iter_args: Any = None, *,
                 loc: ir.Location | None = None, ip: Point = None) -> None:
        super().__init__(lower_bound, upper_bound, step, iter_args, loc=loc, ip=ip)
        self._add_body(value_of(lower_bound).type)


def for_(start: Any, stop: Any = None, step: Any = None, iter_args: Any = None, *, loc: ir.Location | None = None,
         ip: Point = None) -> Iterator[Any]:
    """For `for i in for_(0, n):`, whose statements build the loop's body."""
    if stop is None:
        start, stop = 0, start
    bounds = [index_value(bound, loc, ip) for bound in (start, stop, 1 if step is None else step)]
    return enter(ForOp(bounds[0], bounds[1], bounds[2], iter_args, loc=loc, ip=ip))


class IfOp(Conditional, op="scf.if"):
    def __init__(self, cond: Any, results_: Sequence[ir.Type] | None = None, *, has_else: bool = False,
                 hasElse: bool = False, loc: ir.Location | None = None, ip: Point = None) -> None:
        super().__init__(results_, cond, loc=loc, ip=ip)
        self._add_blocks(has_else or hasElse)


class IndexSwitchOp(Op, op="scf.index_switch"):
    def __init__(self, results: Sequence[ir.Type], arg: Any, cases: Sequence[int],
                 case_body_builder: Callable[["IndexSwitchOp", int, int], object] | None = None,
                 default_body_builder: Callable[["IndexSwitchOp"], object] | None = None,
                 loc: ir.Location | None = None, ip: Point = None) -> None:
        super().__init__(results, arg, cases, len(cases), loc=loc, ip=ip)
        for region in self.regions:
            region.blocks.append()

        if default_body_builder:
            with inside(self.default_block, self):
                default_body_builder(self)
        for number, case in enumerate(cases):
            if case_body_builder:
                with inside(self.case_block(number), self):
                    case_body_builder(self, number, case)

    @property
    def default_block(self) -> ir.Block:
        return next(iter(self.regions[0]))

    def case_block(self, number: int) -> ir.Block:
        return next(iter(self.regions[1 + number]))


class InParallelOp(Op, op="scf.forall.in_parallel"):
    def __init__(self, loc: ir.Location | None = None, ip: Point = None) -> None:
        super().__init__(loc=loc, ip=ip)
        self.regions[0].blocks.append()

    @property
    def block(self) -> ir.Block:
        """The one inside it."""
        return next(iter(self.regions[0]))


class ForallOp(Op, op="scf.forall"):
    """Each bound and step is a Python integer or a value."""

    def __init__(self, lower_bounds: Sequence[Any], upper_bounds: Sequence[Any], steps: Sequence[Any],
                 shared_outs: Any = None, *, mapping: Any = None, loc: ir.Location | None = None,
                 ip: Point = None) -> None:
        dynamic, static = zip(*map(split_mixed, (lower_bounds, upper_bounds, steps)))
        types = [value.type for value in values_of(shared_outs)]
        super().__init__(types, *dynamic, *static, shared_outs, mapping=mapping, loc=loc, ip=ip)
        self.regions[0].blocks.append(*[ir.IndexType.get(self.context)] * len(steps), *types)

    @property
    def body(self) -> ir.Block:
        return next(iter(self.regions[0]))

    @property
    def induction_variables(self) -> Any:
        return self.body.arguments[:len(self.staticStep)]

    @property
    def inner_iter_args(self) -> Any:
        return self.body.arguments[len(self.staticStep):]

    def terminator(self) -> Any:
        last = self.body.operations[-1] if self.body.operations else None
        return last if isinstance(last, InParallelOp) else InParallelOp(self.location, ir.InsertionPoint(self.body))


__getattr__ = complete_dialect(globals(), "scf")
