"""The func dialect."""
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from .. import ir
from ._classes import Op, Point, complete_dialect, inside, result_or_results, values_of


class FuncOp(Op, op="func.func"):
    """`type` is a FunctionType, or a pair of inputs and results. `body_builder` is called inside the entry block."""

    def __init__(self, name: str, type: Any, *, visibility: str | None = None,
                 body_builder: Callable[["FuncOp"], object] | None = None, loc: ir.Location | None = None,
                 ip: Point = None) -> None:
        if isinstance(type, tuple):
            type = ir.FunctionType.get(type[0], type[1], loc.context if loc else None)
        super().__init__(name, type, sym_visibility=visibility, loc=loc, ip=ip)
        if body_builder:
            with inside(self.add_entry_block(), self):
                body_builder(self)

    @property
    def name(self) -> Any:
        return self.sym_name

    @property
    def type(self) -> Any:
        return self.function_type.value

    @property
    def visibility(self) -> Any:
        return self.sym_visibility

    @property
    def is_external(self) -> bool:
        return not self.body.blocks

    @property
    def entry_block(self) -> ir.Block:
        if self.is_external:
            raise IndexError("External function does not have a body")
        return next(iter(self.regions[0]))

    def add_entry_block(self, arg_locs: Sequence[ir.Location] | None = None) -> ir.Block:
        if not self.is_external:
            raise IndexError("The function already has an entry block!")
        return self.regions[0].blocks.append(*self.type.inputs, arg_locs=arg_locs)

    @property
    def arguments(self) -> ir.BlockArgumentList:
        return self.entry_block.arguments

    @property
    def result_attrs(self) -> Any:
        return self.res_attrs

    @result_attrs.setter
    def result_attrs(self, attributes: Any) -> None:
        self.res_attrs = attributes

    @classmethod
    def from_py_func(cls, *inputs: ir.Type, results: Sequence[ir.Type] | None = None,
                     name: str | None = None) -> Callable[[Callable[..., Any]], Any]:
        """A decorator that builds a function by calling the Python one on its arguments.

        What that returns is returned, unless `results` is given: it must then build the return itself. It gets the op
        as `func_op`, if it takes that. The decorated name builds a call.
        """
        def decorate(body: Callable[..., Any]) -> Any:
            op = cls(name or body.__name__, (inputs, results or []))
            parameters = inspect.signature(body).parameters.values()
            takes_op = any(each.name == "func_op" or each.kind is each.VAR_KEYWORD for each in parameters)
            with inside(op.add_entry_block(), op):
                returned = body(*op.arguments, **({"func_op": op} if takes_op else {}))
                if results is None:
                    values = values_of(returned)
                    ir.Operation.create("func.return", operands=values)
                    signature = ir.FunctionType.get(inputs, [value.type for value in values])
                    op.attributes["function_type"] = ir.TypeAttr.get(signature)

            def build_call(*arguments: Any) -> Any:
                call = CallOp(op, list(arguments))
                return result_or_results(call) if call.results else None

            build_call.__name__ = body.__name__
            setattr(build_call, "func_op", op)
            return build_call
        return decorate


func = FuncOp.from_py_func


class CallOp(Op, op="func.call"):
    """Takes a FuncOp and the arguments, or the result types, the callee's name and the arguments."""

    def __init__(self, calleeOrResults: Any, argumentsOrCallee: Any, arguments: Any = None, *,
                 loc: ir.Location | None = None, ip: Point = None) -> None:
        if isinstance(calleeOrResults, FuncOp):
            callee = calleeOrResults
            super().__init__(callee.type.results, callee.name.value, argumentsOrCallee, loc=loc, ip=ip)
        else:
            super().__init__(calleeOrResults, argumentsOrCallee, arguments, loc=loc, ip=ip)


__getattr__ = complete_dialect(globals(), "func")
