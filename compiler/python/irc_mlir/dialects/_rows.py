"""What libirc says of each op, and the attribute that a Python value stands for in each of its slots."""
import enum
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import ir
from .._library import constant, libirc, until_null

ONE, OPTIONAL, MANY = (constant("ARITY_" + name) for name in ("ONE", "OPTIONAL", "MANY"))
OPERAND, RESULT, ATTR, REGION, SUCCESSOR = (constant("PART_KIND_" + name)
                                            for name in ("OPERAND", "RESULT", "ATTR", "REGION", "SUCCESSOR"))


class Part(NamedTuple):
    kind: int
    slot: int
    name: str
    arity: int
    summary: str


@functools.cache
def op_names() -> dict[str, list[str]]:
    """By dialect."""
    names: dict[str, list[str]] = {}
    for info in until_null(libirc.irc_op_info_get):
        name = libirc.irc_op_info_get_name(info).decode()
        names.setdefault(name.partition(".")[0], []).append(name)
    return names


class Row:
    def __init__(self, name: str) -> None:
        self.name = name
        self._info = libirc.irc_op_info_find(name.encode())
        self.operands, self.results, self.attrs, self.regions, self.successors = map(
            self._parts, (OPERAND, RESULT, ATTR, REGION, SUCCESSOR))
        self.has_segment_sizes: bool = libirc.irc_op_info_has_segment_sizes(self._info)
        self.implies_results: bool = libirc.irc_op_info_implies_results(self._info)

    def _parts(self, kind: int) -> list[Part]:
        return [Part(kind, slot, name.decode(), libirc.irc_op_info_get_part_arity(self._info, kind, slot),
                     (libirc.irc_op_info_get_part_summary(self._info, kind, slot) or b"").decode())
                for slot, name in enumerate(until_null(libirc.irc_op_info_get_part_name, self._info, kind))]

    def rule(self, attr: Part) -> str:
        return str(libirc.irc_op_info_get_attr_rule(self._info, attr.slot).decode())

    def cases(self, attr: Part) -> list[str]:
        return [case.decode() for case in until_null(libirc.irc_op_info_get_enum_case, self._info, attr.slot)]

    def successor_segments(self, successor: Part) -> str:
        return str(libirc.irc_op_info_get_successor_segments(self._info, successor.slot).decode())

    def attribute(self, attr: Part, value: Any) -> ir.Attribute | None:
        """None if the value says that the attribute is absent. The op's context must be the current one."""
        if value is None or isinstance(value, ir.Attribute):
            return value
        if cases := self.cases(attr):
            return _enum(cases, value)
        return _BY_RULE.get(self.rule(attr), _by_python_type)(value)


def _enum(cases: list[str], value: Any) -> ir.Attribute | None:
    if isinstance(value, enum.Flag):
        chosen = ",".join(case for bit, case in enumerate(cases) if value.value >> bit & 1)
        return ir.StringAttr.get(chosen) if chosen else None
    if isinstance(value, int) and not 0 <= value < len(cases):
        raise ValueError(f"{value} is not the number of one of {', '.join(cases)}")
    return ir.StringAttr.get(cases[value] if isinstance(value, int) else value)


def _by_python_type(value: Any) -> ir.Attribute:
    if isinstance(value, ir.Attribute):
        return value
    if isinstance(value, dict):
        return ir.DictAttr.get({name: _by_python_type(item) for name, item in value.items()})
    if isinstance(value, (list, tuple)):
        return ir.ArrayAttr.get(map(_by_python_type, value))

    for kinds, make in _BY_PYTHON_TYPE:
        if isinstance(value, kinds):
            return make(value)
    raise TypeError(f"expected an Attribute, but got {type(value).__name__}")


def _integer(type: str) -> Callable[[Any], ir.Attribute]:
    return lambda value: ir.IntegerAttr.get(ir.Type.parse(type), value)


def _iterator_types(dialect: str) -> Callable[[Any], ir.Attribute]:
    return lambda kinds: ir.ArrayAttr.get(
        kind if isinstance(kind, ir.Attribute) else ir.Attribute.parse(f"#{dialect}.iterator_type<{kind}>")
        for kind in (getattr(each, "name", each) for each in kinds))


_BY_PYTHON_TYPE: list[tuple[Any, Callable[[Any], ir.Attribute]]] = [
    (bool, ir.BoolAttr.get),
    ((int, np.integer), _integer("i64")),
    (float, ir.FloatAttr.get_f64),
    ((str, bytes), ir.StringAttr.get),
    (np.ndarray, ir.DenseElementsAttr.get),
    (ir.Type, ir.TypeAttr.get),
    (ir.AffineMap, ir.AffineMapAttr.get),
    (ir.IntegerSet, ir.IntegerSetAttr.get),
]

# The rules for which a value's Python type does not say enough.
_BY_RULE: dict[str, Callable[[Any], ir.Attribute | None]] = {
    "unit": lambda value: ir.UnitAttr.get() if value else None,
    "bool": ir.BoolAttr.get,
    "i32": _integer("i32"),
    "index": _integer("index"),
    "f32": ir.FloatAttr.get_f32,
    "symbol": ir.FlatSymbolRefAttr.get,
    "llvm_reference": ir.FlatSymbolRefAttr.get,
    "i32_array": ir.DenseI32ArrayAttr.get,
    "i64_array": ir.DenseI64ArrayAttr.get,
    "window_flags": ir.DenseBoolArrayAttr.get,
    "int_elements": lambda value: ir.DenseElementsAttr.get(np.array(value, np.int64)),
    "iterator_types": _iterator_types("linalg"),
    "vector_iterators": _iterator_types("vector"),
}


def enum_of(name: str, op: str, attr: str, spell: Callable[[str], str] = str) -> Any:
    """A Python enum with the cases of an op's attribute."""
    row = Row(op)
    cases = row.cases(next(part for part in row.attrs if part.name == attr))
    return enum.IntEnum(name, {spell(case): number for number, case in enumerate(cases)})


def flags_of(name: str, op: str, attr: str, all_bits: str = "") -> Any:
    bits = {case.name: 1 << case.value for case in enum_of(name, op, attr)}
    together = {all_bits: sum(bits.values())} if all_bits else {}
    return enum.IntFlag(name, {"none": 0, **bits, **together})
