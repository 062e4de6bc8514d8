"""The builtin attributes."""
from __future__ import annotations

import builtins
import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from .._dtypes import Array, dtype_of, element_of
from .._library import c_integers, c_strings, decode, encode, libirc, sized_bytes, sized_integers, until_null
from ._affine import AffineMap, IntegerSet
from ._context import Context, handle_of, handles_of, resolve_context
from ._interned import Attribute, Type
from ._locations import Location
from ._types import DYNAMIC, F32Type, F64Type, FloatType, IndexType, IntegerType, RankedTensorType, ShapedType

T = TypeVar("T", bound="_DenseArray")


class NamedAttribute(NamedTuple):
    name: str
    attr: Any


def _literal(attribute: Attribute) -> str:
    return str(attribute).partition(" : ")[0]


class UnitAttr(Attribute, kinds="UNIT"):
    @staticmethod
    def get(context: Context | None = None) -> UnitAttr:
        return UnitAttr._make(context, libirc.irc_attr_unit)


class IntegerAttr(Attribute, kinds="INTEGER"):
    @staticmethod
    def get(type: Type, value: int) -> IntegerAttr:
        value, raw = operator.index(value), handle_of(type, Type, type.context)
        if value.bit_length() >= 64:
            return IntegerAttr.parse(f"{value} : {type}", type.context)
        return IntegerAttr._make(type.context, libirc.irc_attr_integer, raw, value)

    @property
    def value(self) -> int:
        if libirc.irc_type_get_width(libirc.irc_attr_get_type(self._raw)) >= 64:
            return int(_literal(self))
        return int(libirc.irc_attr_get_integer(self._raw))

    def __int__(self) -> int:
        return int(self.value)


class BoolAttr(IntegerAttr, pattern="true|false"):
    @staticmethod
    def get(value: bool, context: Context | None = None) -> BoolAttr:  # type: ignore[override]
        return BoolAttr._make(context, libirc.irc_attr_bool, bool(value))

    @property
    def value(self) -> bool:
        return bool(libirc.irc_attr_get_integer(self._raw))

    def __bool__(self) -> bool:
        return self.value


class FloatAttr(Attribute, kinds="FLOAT"):
    @staticmethod
    def get(type: Type, value: float, loc: Location | None = None) -> FloatAttr:
        return FloatAttr._make(type.context, libirc.irc_attr_float, handle_of(type, Type, type.context), float(value))

    @staticmethod
    def get_f32(value: float, context: Context | None = None) -> FloatAttr:
        return FloatAttr.get(F32Type.get(context), value)

    @staticmethod
    def get_f64(value: float, context: Context | None = None) -> FloatAttr:
        return FloatAttr.get(F64Type.get(context), value)

    @property
    def value(self) -> float:
        return float(_literal(self) if self.type.width > 64 else libirc.irc_attr_get_float(self._raw))

    def __float__(self) -> float:
        return self.value


class StringAttr(Attribute, kinds="STRING"):
    @staticmethod
    def get(value: str | bytes, context: Context | None = None) -> StringAttr:
        text = value.encode(errors="surrogateescape") if isinstance(value, str) else bytes(memoryview(value))
        return StringAttr._make(context, libirc.irc_attr_bytes, len(text), text)

    @property
    def value_bytes(self) -> bytes:
        return sized_bytes(libirc.irc_attr_get_bytes, self._raw)

    @property
    def value(self) -> str:
        return decode(self.value_bytes)


class SymbolRefAttr(Attribute, kinds="SYMBOL"):
    _NAME = r'@("(?:[^"\\]|\\.)*"|[^:]+)'

    @staticmethod
    def get(symbols: Sequence[str], context: Context | None = None) -> SymbolRefAttr:
        return SymbolRefAttr.parse("::".join(f"@{StringAttr.get(name, context)}" for name in symbols), context)

    @property
    def value(self) -> Any:
        return [FlatSymbolRefAttr.parse("@" + name, self.context).value for name in re.findall(self._NAME, str(self))]


class FlatSymbolRefAttr(SymbolRefAttr, pattern=SymbolRefAttr._NAME + "$"):
    @staticmethod
    def get(value: str, context: Context | None = None) -> FlatSymbolRefAttr:  # type: ignore[override]
        return FlatSymbolRefAttr._make(context, libirc.irc_attr_symbol, encode(value))

    @property
    def value(self) -> str:
        return decode(sized_bytes(libirc.irc_attr_get_bytes, self._raw))


class TypeAttr(Attribute, kinds="TYPE"):
    @staticmethod
    def get(value: Type, context: Context | None = None) -> TypeAttr:
        return TypeAttr._make(value.context, libirc.irc_attr_type, handle_of(value, Type, value.context))

    @property
    def value(self) -> Any:
        return self.type


def _items_of(attribute: Attribute) -> list[Any]:
    return [Attribute._wrap(attribute.context, raw) for raw in until_null(libirc.irc_attr_get_item, attribute._raw)]


class ArrayAttr(Attribute, kinds="ARRAY"):
    @staticmethod
    def get(attributes: Iterable[Attribute], context: Context | None = None) -> ArrayAttr:
        context = resolve_context(context)
        return ArrayAttr._make(context, libirc.irc_attr_array, *handles_of(attributes, Attribute, context))

    def __iter__(self) -> Iterator[Any]:
        return iter(_items_of(self))

    def __len__(self) -> int:
        return len(until_null(libirc.irc_attr_get_item, self._raw))

    def __getitem__(self, index: int) -> Any:
        raw = libirc.irc_attr_get_item(self._raw, index) if index >= 0 else None
        return Attribute._wrap(self.context, raw) if raw else _items_of(self)[index]

    def __add__(self, others: Iterable[Attribute]) -> ArrayAttr:
        return ArrayAttr.get([*self, *others], self.context)


class DictAttr(Attribute, kinds="DICTIONARY"):
    @staticmethod
    def get(value: Mapping[str, Attribute] = {}, context: Context | None = None) -> DictAttr:
        context = resolve_context(context)
        return DictAttr._make(context, libirc.irc_attr_dictionary, *c_strings(value),
                              *handles_of(value.values(), Attribute, context))

    def _entries(self) -> dict[str, Any]:
        return dict(zip(map(decode, until_null(libirc.irc_attr_get_item_name, self._raw)), _items_of(self)))

    def __iter__(self) -> Iterator[NamedAttribute]:
        return (NamedAttribute(*entry) for entry in self._entries().items())

    def __len__(self) -> int:
        return len(self._entries())

    def __contains__(self, name: str) -> bool:
        return name in self._entries()

    def __getitem__(self, key: str | int) -> Any:
        return self._entries()[key] if isinstance(key, str) else list(self)[key]


class AffineMapAttr(Attribute, kinds="OTHER", pattern="affine_map<"):
    @staticmethod
    def get(affine_map: AffineMap) -> AffineMapAttr:
        return AffineMapAttr(affine_map._attribute)

    @property
    def value(self) -> AffineMap:
        return AffineMap(self)


class IntegerSetAttr(Attribute, kinds="OTHER", pattern="affine_set<"):
    @staticmethod
    def get(integer_set: IntegerSet) -> IntegerSetAttr:
        return IntegerSetAttr(integer_set._attribute)


class StridedLayoutAttr(Attribute, kinds="OTHER", pattern="strided<"):
    @staticmethod
    def get(offset: int, strides: Sequence[int], context: Context | None = None) -> StridedLayoutAttr:
        return StridedLayoutAttr._make(context, libirc.irc_attr_strided, *c_integers(strides), offset)

    @staticmethod
    def get_fully_dynamic(rank: int, context: Context | None = None) -> StridedLayoutAttr:
        return StridedLayoutAttr.get(DYNAMIC, [DYNAMIC] * rank, context)

    @staticmethod
    def _numbers(text: str) -> list[int]:
        return [DYNAMIC if word == "?" else int(word) for word in re.findall(r"\?|-?\d+", text)]

    @property
    def strides(self) -> list[int]:
        return self._numbers(str(self).partition("]")[0])

    @property
    def offset(self) -> int:
        return sum(self._numbers(str(self).partition("]")[2]))


class _DenseArray(Attribute, kinds="INTEGER_ARRAY OTHER", pattern="array<"):
    _element: ClassVar[str]

    def __init_subclass__(cls, element: str) -> None:
        cls._element = element
        super().__init_subclass__(pattern=rf"array<{element}\b")

    @classmethod
    def get(cls: builtins.type[T], values: Iterable[Any], context: Context | None = None) -> T:
        element = Type.parse(cls._element, context)
        if not isinstance(element, FloatType):
            integers = c_integers(map(operator.index, values))
            return cls._make(context, libirc.irc_attr_integer_array, element._raw, *integers)
        listed = ", ".join(_literal(FloatAttr.get(element, value)) for value in values)
        return cls.parse(f"array<{element}: {listed}>" if listed else f"array<{element}>", context)

    def __iter__(self) -> Iterator[Any]:
        if not str(self).startswith("array<f"):
            integers = sized_integers(libirc.irc_attr_get_integers, self._raw)
            return map(bool, integers) if isinstance(self, DenseBoolArrayAttr) else iter(integers)
        element, *words = re.findall(r"[^\s:,<>]+", str(self))[1:]
        return (FloatAttr.parse(f"{word} : {element}", self.context).value for word in words)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, index: int) -> Any:
        return [*iter(self)][index]

    def __add__(self: T, others: Iterable[Any]) -> T:
        return self.get([*self, *others], self.context)


class DenseBoolArrayAttr(_DenseArray, element="i1"):
    pass


class DenseI8ArrayAttr(_DenseArray, element="i8"):
    pass


class DenseI16ArrayAttr(_DenseArray, element="i16"):
    pass


class DenseI32ArrayAttr(_DenseArray, element="i32"):
    pass


class DenseI64ArrayAttr(_DenseArray, element="i64"):
    pass


class DenseF32ArrayAttr(_DenseArray, element="f32"):
    pass


class DenseF64ArrayAttr(_DenseArray, element="f64"):
    pass


class DenseElementsAttr(Attribute, kinds="DENSE"):
    """`np.array()` of one gives its elements."""

    @staticmethod
    def get(array: Any, signless: bool = True, type: Type | None = None, shape: Sequence[int] | None = None,
            context: Context | None = None) -> DenseElementsAttr:
        """From a buffer, whose bytes are taken as they are, or from a list of attributes.

        `type` is that of an element, or of the whole.
        """
        if isinstance(array, list) and array and isinstance(array[0], Attribute):
            whole = type or RankedTensorType.get([len(array)], array[0].type)
            dtype = DenseElementsAttr._dtype(ShapedType(whole).element_type)
            return DenseElementsAttr.get(np.array([each.value for each in array], dtype), type=whole)

        elements = np.asarray(memoryview(array) if isinstance(array, bytes) else array)
        if elements.dtype.hasobject:
            raise TypeError(f"expected an array of numbers, but got {array!r:.40}")
        if type is None:
            type = Type.parse(element_of(elements.dtype, signless), context)
        if not ShapedType.isinstance(type):
            type = RankedTensorType.get(elements.shape if shape is None else shape, type)

        if elements.dtype.kind in "iufc" and elements.dtype.itemsize > 1:
            if elements.dtype.itemsize != DenseElementsAttr._dtype(ShapedType(type).element_type).itemsize:
                raise ValueError(f"the elements of {type} are not the size of {elements.dtype}")
            elements = elements.astype(elements.dtype.newbyteorder("<"), copy=False)
        raw = elements.tobytes()
        return DenseElementsAttr._make(type.context, libirc.irc_attr_dense, type._raw, len(raw), raw)

    @staticmethod
    def get_splat(shaped_type: Type, element_attr: Attribute) -> DenseElementsAttr:
        if ShapedType(shaped_type).element_type != element_attr.type:
            raise ValueError(f"Shaped element type and attribute type must be equal: {shaped_type}, {element_attr}")
        return DenseElementsAttr.parse(f"dense<{_literal(element_attr)}> : {shaped_type}", shaped_type.context)

    @staticmethod
    def _dtype(element: Type) -> Any:
        dtype = np.dtype(np.int64) if isinstance(element, IndexType) else dtype_of(str(element))
        if dtype is None:
            raise TypeError(f"NumPy has no type for {element}")
        return dtype if dtype.kind == "V" else dtype.newbyteorder("<")

    def _stored(self) -> Array:
        return np.frombuffer(sized_bytes(libirc.irc_attr_get_bytes, self._raw), self._dtype(self.type.element_type))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        stored, shape = self._stored(), self.type.shape
        return np.array(np.broadcast_to(stored[0], shape) if stored.size == 1 else stored.reshape(shape), dtype)

    @property
    def is_splat(self) -> bool:
        return self._stored().size == 1

    def get_splat_value(self) -> Any:
        if not self.is_splat:
            raise ValueError("get_splat_value called on a non-splat attribute")
        element = self.type.element_type
        return FloatAttr.get(element, self[0]) if isinstance(element, FloatType) else IntegerAttr.get(element, self[0])

    def __len__(self) -> int:
        return int(np.prod(self.type.shape))

    def __iter__(self) -> Iterator[Any]:
        return iter(np.array(self).ravel().tolist())

    def __getitem__(self, index: int) -> Any:
        stored = self._stored()
        return stored[range(len(self))[index] % stored.size].item()


class DenseIntElementsAttr(DenseElementsAttr):
    @classmethod
    def _fits(cls, other: Any) -> bool:
        return super()._fits(other) and isinstance(other.type.element_type, (IntegerType, IndexType))


class DenseFPElementsAttr(DenseElementsAttr):
    @classmethod
    def _fits(cls, other: Any) -> bool:
        return super()._fits(other) and isinstance(other.type.element_type, FloatType)
