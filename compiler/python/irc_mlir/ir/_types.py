"""The builtin types."""
from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

from .._library import c_integers, libirc, sized_integers, until_null
from ._context import Context, handle_of, handles_of, resolve_context
from ._interned import Attribute, Type
from ._locations import Location

DYNAMIC = -1 << 63
T = TypeVar("T", bound="_Keyword")


class _Keyword(Type):
    """A type that is spelt as one word."""

    _word: ClassVar[str] = ""

    def __init_subclass__(cls, word: str = "", kinds: str = "") -> None:
        cls._word = word
        super().__init_subclass__(kinds, word and word + "$")

    @classmethod
    def _fits(cls, other: Any) -> bool:
        return cls is not _Keyword and super()._fits(other)

    @classmethod
    def get(cls: type[T], context: Context | None = None) -> T:
        return cls.parse(cls._word, context)


class IndexType(_Keyword, word="index"):
    pass


class NoneType(_Keyword, word="none"):
    pass


class FloatType(_Keyword, kinds="FLOAT"):
    @property
    def width(self) -> int:
        return int(libirc.irc_type_get_width(self._raw))


def _float(name: str, word: str) -> type[FloatType]:
    return type(name, (FloatType,), {"__module__": __name__}, word=word)


BF16Type = _float("BF16Type", "bf16")
F16Type = _float("F16Type", "f16")
F32Type = _float("F32Type", "f32")
F64Type = _float("F64Type", "f64")
FloatTF32Type = _float("FloatTF32Type", "tf32")
Float4E2M1FNType = _float("Float4E2M1FNType", "f4E2M1FN")
Float6E2M3FNType = _float("Float6E2M3FNType", "f6E2M3FN")
Float6E3M2FNType = _float("Float6E3M2FNType", "f6E3M2FN")
Float8E3M4Type = _float("Float8E3M4Type", "f8E3M4")
Float8E4M3Type = _float("Float8E4M3Type", "f8E4M3")
Float8E4M3B11FNUZType = _float("Float8E4M3B11FNUZType", "f8E4M3B11FNUZ")
Float8E4M3FNType = _float("Float8E4M3FNType", "f8E4M3FN")
Float8E4M3FNUZType = _float("Float8E4M3FNUZType", "f8E4M3FNUZ")
Float8E5M2Type = _float("Float8E5M2Type", "f8E5M2")
Float8E5M2FNUZType = _float("Float8E5M2FNUZType", "f8E5M2FNUZ")
Float8E8M0FNUType = _float("Float8E8M0FNUType", "f8E8M0FNU")


class IntegerType(Type, kinds="INTEGER"):
    @staticmethod
    def get_signless(width: int, context: Context | None = None) -> IntegerType:
        return IntegerType.parse(f"i{width:d}", context)

    @staticmethod
    def get_signed(width: int, context: Context | None = None) -> IntegerType:
        return IntegerType.parse(f"si{width:d}", context)

    @staticmethod
    def get_unsigned(width: int, context: Context | None = None) -> IntegerType:
        return IntegerType.parse(f"ui{width:d}", context)

    @property
    def width(self) -> int:
        return int(libirc.irc_type_get_width(self._raw))

    @property
    def is_signless(self) -> bool:
        return str(self).startswith("i")

    @property
    def is_signed(self) -> bool:
        return str(self).startswith("s")

    @property
    def is_unsigned(self) -> bool:
        return str(self).startswith("u")


def _element_of(type: Type) -> Any:
    return Type._wrap(type.context, libirc.irc_type_get_element(type._raw))


def _types_in(type: Type, getter: Any) -> list[Any]:
    return [Type._wrap(type.context, raw) for raw in until_null(getter, type._raw)]


class ComplexType(Type, kinds="COMPLEX"):
    element_type = property(_element_of)

    @staticmethod
    def get(element_type: Type) -> ComplexType:
        context = element_type.context
        return ComplexType._make(context, libirc.irc_type_complex, handle_of(element_type, Type, context))


class TupleType(Type, kinds="TUPLE"):
    @staticmethod
    def get_tuple(elements: Sequence[Type], context: Context | None = None) -> TupleType:
        context = resolve_context(context)
        return TupleType._make(context, libirc.irc_type_tuple, *handles_of(elements, Type, context))

    def get_type(self, pos: int) -> Any:
        return _types_in(self, libirc.irc_type_get_member)[pos]

    @property
    def num_types(self) -> int:
        return len(until_null(libirc.irc_type_get_member, self._raw))


class FunctionType(Type, kinds="FUNCTION"):
    @staticmethod
    def get(inputs: Sequence[Type], results: Sequence[Type], context: Context | None = None) -> FunctionType:
        context = resolve_context(context)
        return FunctionType._make(context, libirc.irc_type_function, *handles_of(inputs, Type, context),
                                  *handles_of(results, Type, context))

    @property
    def inputs(self) -> list[Any]:
        return _types_in(self, libirc.irc_type_get_member)

    @property
    def results(self) -> list[Any]:
        return _types_in(self, libirc.irc_type_get_result)


class OpaqueType(Type, kinds="OTHER", pattern=r"!\w+<"):
    @staticmethod
    def get(dialect_namespace: str, buffer: str, context: Context | None = None) -> Type:
        return Type.parse(f"!{dialect_namespace}<{buffer}>", context)


class ShapedType(Type, kinds="VECTOR TENSOR MEMREF"):
    element_type = property(_element_of)

    @staticmethod
    def get_dynamic_size() -> int:
        return DYNAMIC

    @staticmethod
    def is_dynamic_size(dim_size: int) -> bool:
        return dim_size == DYNAMIC

    @staticmethod
    def is_static_size(dim_size: int) -> bool:
        return dim_size != DYNAMIC

    get_dynamic_stride_or_offset = get_dynamic_size
    is_dynamic_stride_or_offset = is_dynamic_size

    @property
    def has_rank(self) -> bool:
        return libirc.irc_type_get_shape(self._raw, None) is not None

    @property
    def shape(self) -> list[int]:
        if not self.has_rank:
            raise ValueError(f"{self} has no rank")
        return sized_integers(libirc.irc_type_get_shape, self._raw)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def has_static_shape(self) -> bool:
        return self.has_rank and DYNAMIC not in self.shape

    def get_dim_size(self, dim: int) -> int:
        return self.shape[dim]

    def is_dynamic_dim(self, dim: int) -> bool:
        return self.shape[dim] == DYNAMIC

    def is_static_dim(self, dim: int) -> bool:
        return self.shape[dim] != DYNAMIC


def _space_of(type: Type) -> Any:
    raw = libirc.irc_type_get_space(type._raw)
    return raw and Attribute._wrap(type.context, raw)


def _shaped(word: str, sizes: Sequence[object], element: Type, *attributes: Attribute | None) -> Any:
    handle_of(element, Type, element.context)
    body = "".join("?x" if size == DYNAMIC else f"{size}x" for size in sizes) + str(element)
    trailer = "".join(f", {each}" for each in attributes if each is not None)
    return Type.parse(f"{word}<{body}{trailer}>", element.context)


def _checked(shape: Sequence[int]) -> list[int]:
    return list(c_integers(shape)[1])


class VectorType(ShapedType, kinds="VECTOR"):
    @staticmethod
    def get(shape: Sequence[int], element_type: Type, *, scalable: Sequence[bool] | None = None,
            scalable_dims: Sequence[int] | None = None, loc: Location | None = None) -> VectorType:
        dims = [dim for dim, flag in enumerate(scalable) if flag] if scalable else scalable_dims or []
        sizes = [f"[{size}]" if dim in dims else size for dim, size in enumerate(_checked(shape))]
        return VectorType(_shaped("vector", sizes, element_type))

    @property
    def scalable_dims(self) -> list[bool]:
        return [bool(bracket) for bracket in re.findall(r"(\[?)\d+\]?x", str(self))][:self.rank]

    @property
    def scalable(self) -> bool:
        return any(self.scalable_dims)


class RankedTensorType(ShapedType, kinds="TENSOR", pattern=r"tensor<(?!\*)"):
    encoding = property(_space_of)

    @staticmethod
    def get(shape: Sequence[int], element_type: Type, encoding: Attribute | None = None,
            loc: Location | None = None) -> RankedTensorType:
        return RankedTensorType(_shaped("tensor", _checked(shape), element_type, encoding))


class UnrankedTensorType(ShapedType, kinds="TENSOR", pattern=r"tensor<\*"):
    @staticmethod
    def get(element_type: Type, loc: Location | None = None) -> UnrankedTensorType:
        return UnrankedTensorType(_shaped("tensor", "*", element_type))


class MemRefType(ShapedType, kinds="MEMREF", pattern=r"memref<(?!\*)"):
    memory_space = property(_space_of)

    @staticmethod
    def get(shape: Sequence[int], element_type: Type, layout: Attribute | None = None,
            memory_space: Attribute | None = None, loc: Location | None = None) -> MemRefType:
        return MemRefType(_shaped("memref", _checked(shape), element_type, layout, memory_space))

    @property
    def layout(self) -> Any:
        raw = libirc.irc_type_get_layout(self._raw)
        if raw:
            return Attribute._wrap(self.context, raw)
        dims = ", ".join(f"d{dim}" for dim in range(self.rank))
        return Attribute.parse(f"affine_map<({dims}) -> ({dims})>", self.context)

    def get_strides_and_offset(self) -> tuple[list[int], int]:
        if libirc.irc_type_get_layout(self._raw):
            if not hasattr(self.layout, "strides"):
                raise ValueError(f"{self} has no strided layout")
            return self.layout.strides, self.layout.offset

        strides = [1]
        for size in reversed(self.shape):
            strides.insert(0, DYNAMIC if DYNAMIC in (size, strides[0]) else size * strides[0])
        return strides[1:], 0


class UnrankedMemRefType(ShapedType, kinds="MEMREF", pattern=r"memref<\*"):
    memory_space = property(_space_of)

    @staticmethod
    def get(element_type: Type, memory_space: Attribute | None, loc: Location | None = None) -> UnrankedMemRefType:
        return UnrankedMemRefType(_shaped("memref", "*", element_type, memory_space))
