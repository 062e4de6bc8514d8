"""What scf's and affine's loops and conditionals share."""
from collections.abc import Iterator
from typing import Any

from .. import ir
from ._classes import Op, inside, result_or_results


class Loop(Op):
    def _add_body(self, variable: ir.Type) -> None:
        self.regions[0].blocks.append(variable, *self.results.types)

    @property
    def body(self) -> ir.Block:
        return next(iter(self.regions[0]))

    @property
    def induction_variable(self) -> Any:
        return self.body.arguments[0]

    @property
    def inner_iter_args(self) -> Any:
        return self.body.arguments[1:]


def enter(loop: Loop) -> Iterator[Any]:
    """Yields once, inside the body: the variable, and if the loop carries values, also those and its results."""
    with inside(loop.body, loop):
        carried = loop.inner_iter_args
        if carried:
            yield loop.induction_variable, carried[0] if len(carried) == 1 else tuple(carried), result_or_results(loop)
        else:
            yield loop.induction_variable


class Conditional(Op):
    def _add_blocks(self, has_else: bool) -> None:
        for region in self.regions[:1 + has_else]:
            region.blocks.append()

    @property
    def then_block(self) -> ir.Block:
        return next(iter(self.regions[0]))

    @property
    def else_block(self) -> ir.Block | None:
        return next(iter(self.regions[1]), None)
