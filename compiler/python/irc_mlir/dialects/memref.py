"""The memref dialect."""
from collections.abc import Sequence
from typing import Any

from .. import ir
from ._classes import Point, complete_dialect, op_function, value_of
from ._slices import DYNAMIC, split_mixed


def _folded(item: Any) -> Any:
    """The result of a constant counts as its number."""
    owner = getattr(value_of(item), "owner", None)
    is_constant = isinstance(owner, ir.OpView) and owner.OPERATION_NAME == "arith.constant"
    return getattr(owner, "literal_value") if is_constant else item


def _product(lhs: int, rhs: int) -> int:
    return 0 if 0 in (lhs, rhs) else DYNAMIC if DYNAMIC in (lhs, rhs) else lhs * rhs


def _subview_type(source: ir.MemRefType, offsets: list[int], sizes: list[int], steps: list[int]) -> ir.MemRefType:
    strides, offset = source.get_strides_and_offset()
    terms = [offset, *map(_product, offsets, strides)]
    layout = list(map(_product, strides, steps)), DYNAMIC if DYNAMIC in terms else sum(terms)

    plain = ir.MemRefType.get(sizes, source.element_type, memory_space=source.memory_space)
    if layout == plain.get_strides_and_offset() and DYNAMIC not in layout[0]:
        return plain
    return ir.MemRefType.get(sizes, source.element_type, ir.StridedLayoutAttr.get(layout[1], layout[0], source.context),
                             source.memory_space)


def subview(source: Any, offsets: Sequence[Any], sizes: Sequence[Any], strides: Sequence[Any], *,
            result_type: ir.Type | None = None, loc: ir.Location | None = None, ip: Point = None) -> Any:
    """Each offset, size and stride is a Python integer or a value."""
    lists = [mixed if result_type else list(map(_folded, mixed)) for mixed in (offsets, sizes, strides)]
    dynamic, static = zip(*map(split_mixed, lists))
    result_type = result_type or _subview_type(value_of(source).type, *static)
    return op_function("memref.subview")(result_type, source, *dynamic, *static, loc=loc, ip=ip)


__getattr__ = complete_dialect(globals(), "memref")
