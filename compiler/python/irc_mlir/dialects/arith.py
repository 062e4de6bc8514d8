"""The arith dialect."""
import numbers
from typing import Any

import numpy as np

from .. import ir
from ._classes import Op, Point, complete_dialect
from ._rows import enum_of, flags_of

AtomicRMWKind = enum_of("AtomicRMWKind", "memref.atomic_rmw", "kind")
CmpFPredicate = enum_of("CmpFPredicate", "arith.cmpf", "predicate",
                        lambda case: {"false": "AlwaysFalse", "true": "AlwaysTrue"}.get(case, case.upper()))
CmpIPredicate = enum_of("CmpIPredicate", "arith.cmpi", "predicate")
FastMathFlags = flags_of("FastMathFlags", "arith.addf", "fastmath", all_bits="fast")
IntegerOverflowFlags = flags_of("IntegerOverflowFlags", "arith.addi", "overflowFlags")
RoundingMode = enum_of("RoundingMode", "arith.truncf", "roundingmode")


def _attribute(type: ir.Type, value: Any) -> Any:
    if isinstance(value, ir.Attribute):
        return value
    if isinstance(type, ir.FloatType):
        return ir.FloatAttr.get(type, value)
    if not isinstance(type, ir.ShapedType):
        return ir.IntegerAttr.get(type, value)
    if isinstance(value, numbers.Number):
        return ir.DenseElementsAttr.get_splat(type, _attribute(type.element_type, value))
    if isinstance(value, (list, tuple)):
        return ir.DenseElementsAttr.get([_attribute(type.element_type, each) for each in value], type=type)

    elements = np.asarray(value)
    is_float = isinstance(type.element_type, ir.FloatType)
    if elements.size != np.prod(type.shape) or elements.dtype.kind in ("biu" if is_float else "f"):
        raise ValueError(f"an array of {elements.size} {elements.dtype} is not a {type}")
    return ir.DenseElementsAttr.get(elements, type=type)


class ConstantOp(Op, op="arith.constant"):
    """The value is a number, a buffer or an attribute."""

    def __init__(self, result: Any, value: Any = None, *, loc: ir.Location | None = None, ip: Point = None) -> None:
        if value is None:
            result, value = None, result
        super().__init__(_attribute(result, value), results=result, loc=loc, ip=ip)

    @classmethod
    def create_index(cls, value: int, *, loc: ir.Location | None = None, ip: Point = None) -> "ConstantOp":
        return cls(ir.IndexType.get(loc.context if loc else None), value, loc=loc, ip=ip)

    @property
    def type(self) -> Any:
        return self.result.type

    @property
    def literal_value(self) -> Any:
        if not isinstance(self.value, (ir.IntegerAttr, ir.FloatAttr)):
            raise ValueError("only integer and float constants have literal values")
        return self.value.value


def constant(result: Any, value: Any = None, *, loc: ir.Location | None = None, ip: Point = None) -> ir.Value:
    return ConstantOp(result, value, loc=loc, ip=ip).result


def index_value(value: Any, loc: ir.Location | None = None, ip: Point = None) -> Any:
    """A Python integer becomes a constant, and anything else stays as it is."""
    return ConstantOp.create_index(value, loc=loc, ip=ip).result if isinstance(value, int) else value


__getattr__ = complete_dialect(globals(), "arith")
