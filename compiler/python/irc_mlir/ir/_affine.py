"""Affine expressions, maps and sets. Each is its text, as irc spells it."""
from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ._context import Context, resolve_context
from ._interned import Attribute

_NAME = re.compile(r"\b([ds])(\d+)")


def _header(dim_count: int, symbol_count: int) -> str:
    dims, symbols = (", ".join(f"{letter}{i}" for i in range(count))
                     for letter, count in (("d", dim_count), ("s", symbol_count)))
    return f"({dims})[{symbols}]" if symbols else f"({dims})"


def _spelling(expr: AffineExpr | int) -> str:
    return expr._text if isinstance(expr, AffineExpr) else str(operator.index(expr))


def _binary(lhs: AffineExpr | int, symbol: str, rhs: AffineExpr | int) -> AffineExpr:
    context = resolve_context(getattr(lhs, "context", None) or getattr(rhs, "context", None))
    return AffineExpr._read(f"({_spelling(lhs)}) {symbol} ({_spelling(rhs)})", context)


@dataclass(frozen=True, eq=False, repr=False)
class AffineExpr:
    _text: str
    context: Context

    @staticmethod
    def _read(text: str, context: Context) -> AffineExpr:
        counts = [max((int(n) + 1 for kind, n in _NAME.findall(text) if kind == letter), default=0) for letter in "ds"]
        return AffineMap._parse(f"{_header(*counts)} -> ({text})", context).results[0]

    @staticmethod
    def get_constant(value: int, context: Context | None = None) -> AffineConstantExpr:
        return AffineConstantExpr(_spelling(value), resolve_context(context))

    @staticmethod
    def get_dim(position: int, context: Context | None = None) -> AffineDimExpr:
        return AffineDimExpr(f"d{position:d}", resolve_context(context))

    @staticmethod
    def get_symbol(position: int, context: Context | None = None) -> AffineSymbolExpr:
        return AffineSymbolExpr(f"s{position:d}", resolve_context(context))

    @staticmethod
    def get_add(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        return _binary(lhs, "+", rhs)

    @staticmethod
    def get_mul(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        return _binary(lhs, "*", rhs)

    @staticmethod
    def get_mod(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        return _binary(lhs, "mod", rhs)

    @staticmethod
    def get_floor_div(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        return _binary(lhs, "floordiv", rhs)

    @staticmethod
    def get_ceil_div(lhs: AffineExpr | int, rhs: AffineExpr | int) -> AffineExpr:
        return _binary(lhs, "ceildiv", rhs)

    def compose(self, map: AffineMap) -> AffineExpr:
        text = re.sub(r"\bd(\d+)", lambda dim: f"({map.results[int(dim[1])]})", self._text)
        return self._read(text, self.context)

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        return _binary(self, "+", other)

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return _binary(self, "-", other)

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        return _binary(self, "*", other)

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        return _binary(self, "mod", other)

    def __rsub__(self, other: int) -> AffineExpr:
        return _binary(other, "-", self)

    def __rmod__(self, other: int) -> AffineExpr:
        return _binary(other, "mod", self)

    __radd__ = __add__
    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AffineExpr) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"AffineExpr({self})"


class AffineConstantExpr(AffineExpr):
    get = staticmethod(AffineExpr.get_constant)

    @property
    def value(self) -> int:
        return int(self._text)


class AffineDimExpr(AffineExpr):
    get = staticmethod(AffineExpr.get_dim)

    @property
    def position(self) -> int:
        return int(self._text[1:])


class AffineSymbolExpr(AffineExpr):
    get = staticmethod(AffineExpr.get_symbol)
    position = AffineDimExpr.position


class AffineAddExpr(AffineExpr):
    get = staticmethod(AffineExpr.get_add)


class AffineMulExpr(AffineExpr):
    get = staticmethod(AffineExpr.get_mul)


class AffineModExpr(AffineExpr):
    get = staticmethod(AffineExpr.get_mod)


class AffineFloorDivExpr(AffineExpr):
    get = staticmethod(AffineExpr.get_floor_div)


class AffineCeilDivExpr(AffineExpr):
    get = staticmethod(AffineExpr.get_ceil_div)


def _expression(text: str, context: Context) -> AffineExpr:
    for pattern, kind in (r"-?\d+", AffineConstantExpr), (r"d\d+", AffineDimExpr), (r"s\d+", AffineSymbolExpr):
        if re.fullmatch(pattern, text):
            return kind(text, context)
    return AffineExpr(text, context)


@dataclass(frozen=True, repr=False)
class _AffineStructure:
    """A map or a set, as the attribute that holds it."""

    _attribute: Attribute

    @property
    def context(self) -> Context:
        return self._attribute.context

    @property
    def _header(self) -> str:
        return re.split(" -> | : ", str(self))[0]

    @property
    def n_dims(self) -> int:
        return self._header.count("d")

    @property
    def n_symbols(self) -> int:
        return self._header.count("s")

    @property
    def n_inputs(self) -> int:
        return self.n_dims + self.n_symbols

    def __str__(self) -> str:
        return str(self._attribute).partition("<")[2].removesuffix(">")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"


class AffineMap(_AffineStructure):
    @staticmethod
    def _parse(text: str, context: Context | None) -> AffineMap:
        return AffineMap(Attribute.parse(f"affine_map<{text}>", context))

    @staticmethod
    def get(dim_count: int, symbol_count: int, exprs: Sequence[AffineExpr],
            context: Context | None = None) -> AffineMap:
        return AffineMap._parse(f"{_header(dim_count, symbol_count)} -> ({', '.join(map(_spelling, exprs))})", context)

    @staticmethod
    def _of_dims(dim_count: int, dims: Sequence[int], context: Context | None) -> AffineMap:
        return AffineMap.get(dim_count, 0, [AffineExpr.get_dim(dim, context) for dim in dims], context)

    @staticmethod
    def get_empty(context: Context | None = None) -> AffineMap:
        return AffineMap.get(0, 0, [], context)

    @staticmethod
    def get_constant(value: int, context: Context | None = None) -> AffineMap:
        return AffineMap.get(0, 0, [AffineExpr.get_constant(value, context)], context)

    @staticmethod
    def get_identity(n_dims: int, context: Context | None = None) -> AffineMap:
        return AffineMap._of_dims(n_dims, range(n_dims), context)

    @staticmethod
    def get_minor_identity(n_dims: int, n_results: int, context: Context | None = None) -> AffineMap:
        return AffineMap._of_dims(n_dims, range(n_dims - n_results, n_dims), context)

    @staticmethod
    def get_permutation(permutation: Sequence[int], context: Context | None = None) -> AffineMap:
        if sorted(permutation) != list(range(len(permutation))):
            raise ValueError(f"{permutation} is not a permutation")
        return AffineMap._of_dims(len(permutation), permutation, context)

    @property
    def results(self) -> list[AffineExpr]:
        listed = str(self).partition(" -> ")[2][1:-1]
        return [_expression(text, self.context) for text in listed.split(", ") if text]

    @property
    def is_projected_permutation(self) -> bool:
        results = self.results
        is_distinct = len(set(results)) == len(results)
        return not self.n_symbols and is_distinct and all(isinstance(expr, AffineDimExpr) for expr in results)

    @property
    def is_permutation(self) -> bool:
        return self.is_projected_permutation and len(self.results) == self.n_dims

    def get_submap(self, result_positions: Sequence[int]) -> AffineMap:
        return AffineMap.get(self.n_dims, self.n_symbols, [self.results[i] for i in result_positions], self.context)


class IntegerSet(_AffineStructure):
    @staticmethod
    def get(num_dims: int, num_symbols: int, exprs: Sequence[AffineExpr], eq_flags: Sequence[bool],
            context: Context | None = None) -> IntegerSet:
        constraints = (f"{expr} {'==' if is_eq else '>='} 0" for expr, is_eq in zip(exprs, eq_flags, strict=True))
        text = f"affine_set<{_header(num_dims, num_symbols)} : ({', '.join(constraints)})>"
        return IntegerSet(Attribute.parse(text, context))
