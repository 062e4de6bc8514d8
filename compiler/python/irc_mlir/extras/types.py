"""Short names for types, which scripts import as `T`. They are made in the current context."""
import builtins
from collections.abc import Callable, Sequence
from typing import Any

from .. import ir


def _named(text: str) -> Callable[[], Any]:
    return lambda: ir.Type.parse(text)


index, bool, none = map(_named, ("index", "i1", "none"))
i8, i16, i32, i64 = map(_named, ("i8", "i16", "i32", "i64"))
si8, si16, si32, si64 = map(_named, ("si8", "si16", "si32", "si64"))
ui8, ui16, ui32, ui64 = map(_named, ("ui8", "ui16", "ui32", "ui64"))
f16, bf16, f32, f64 = map(_named, ("f16", "bf16", "f32", "f64"))
i, si, ui = ir.IntegerType.get_signless, ir.IntegerType.get_signed, ir.IntegerType.get_unsigned
complex = ir.ComplexType.get


def _shape_and_element(shape: Sequence[Any], element_type: ir.Type | None) -> builtins.tuple[Sequence[int], Any]:
    """The element type may be given last, in place of the keyword."""
    return (shape, element_type) if element_type else (shape[:-1], shape[-1])


def vector(*shape: Any, element_type: ir.Type | None = None) -> ir.VectorType:
    return ir.VectorType.get(*_shape_and_element(shape, element_type))


def tensor(*shape: Any, element_type: ir.Type | None = None) -> ir.ShapedType:
    """With no sizes, it has no rank."""
    sizes, element = _shape_and_element(shape, element_type)
    return ir.RankedTensorType.get(sizes, element) if sizes else ir.UnrankedTensorType.get(element)


def memref(*shape: Any, element_type: ir.Type | None = None, memory_space: int | None = None,
           layout: ir.Attribute | None = None) -> ir.ShapedType:
    """With no sizes, it has no rank."""
    sizes, element = _shape_and_element(shape, element_type)
    space = None if memory_space is None else ir.Attribute.parse(str(memory_space))
    return ir.MemRefType.get(sizes, element, layout, space) if sizes else ir.UnrankedMemRefType.get(element, space)


def tuple(*elements: ir.Type) -> ir.TupleType:
    return ir.TupleType.get_tuple(elements)


def function(*, inputs: Sequence[ir.Type], results: Sequence[ir.Type]) -> ir.FunctionType:
    return ir.FunctionType.get(inputs, results)
