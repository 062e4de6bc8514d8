"""The result types that MLIR's bindings infer and a row does not determine, such as those that depend on shapes."""
from collections.abc import Callable, Mapping
from typing import Any

from .. import ir

_DYNAMIC = ir.ShapedType.get_dynamic_size()

# From the types of the operands, and the attributes.
_Rule = Callable[[list[Any], Mapping[str, Any]], list[Any]]
_RULES: dict[str, _Rule] = {}


def _infers(dialect: str, names: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        _RULES.update((f"{dialect}.{name}", rule) for name in names.split())
        return rule
    return register


def infer_results(op: str, types: list[Any], attrs: Mapping[str, Any]) -> list[Any]:
    """Empty if the op has no rule, or its operands do not suit it. libirc then says what is wrong."""
    try:
        return _RULES[op](types, attrs)
    except (AttributeError, LookupError, ValueError):
        return []


def _tensor(shape: list[int], element: ir.Type) -> list[Any]:
    return [ir.RankedTensorType.get(shape, element)]


def _broadcast_shape(types: list[Any]) -> list[int]:
    rank = max(type.rank for type in types)
    columns = zip(*([1] * (rank - type.rank) + type.shape for type in types))
    return [max(sizes) if max(sizes) > 1 else min(sizes) for sizes in columns]


def _real_part(element: Any) -> Any:
    return element.element_type if isinstance(element, ir.ComplexType) else element


def _elementwise(dialect: str, names: str, element_of: Callable[[Any], Any]) -> None:
    """`element_of` is given the last operand's element type."""
    _infers(dialect, names)(lambda types, attrs: _tensor(_broadcast_shape(types), element_of(types[-1].element_type)))


def _bool(element: ir.Type) -> ir.Type:
    return ir.IntegerType.get_signless(1, element.context)


_elementwise("stablehlo", """add and atan2 cbrt ceil clamp cosine count_leading_zeros divide exponential
    exponential_minus_one floor log log_plus_one logistic maximum minimum multiply negate not or popcnt power
    reduce_precision remainder round_nearest_afz round_nearest_even rsqrt select shift_left shift_right_arithmetic
    shift_right_logical sign sine sqrt subtract tan tanh xor""", lambda element: element)
_elementwise("chlo", """acos acosh asin asinh atan atanh bessel_i1e broadcast_add broadcast_and broadcast_atan2
    broadcast_divide broadcast_maximum broadcast_minimum broadcast_multiply broadcast_next_after broadcast_or
    broadcast_polygamma broadcast_power broadcast_remainder broadcast_select broadcast_shift_left
    broadcast_shift_right_arithmetic broadcast_shift_right_logical broadcast_subtract broadcast_xor broadcast_zeta conj
    cosh digamma erf erf_inv erfc lgamma mulhi next_after polygamma sinh square tan zeta""", lambda element: element)
_elementwise("stablehlo", "compare is_finite", _bool)
_elementwise("chlo", "broadcast_compare is_inf is_neg_inf is_pos_inf", _bool)
_elementwise("tosa", "equal", _bool)
_elementwise("stablehlo", "abs imag real", _real_part)
_elementwise("stablehlo", "complex", ir.ComplexType.get)
_elementwise("chlo", "broadcast_complex", ir.ComplexType.get)

_infers("stablehlo", "cholesky dynamic_update_slice reverse")(lambda types, attrs: types[:1])
_infers("stablehlo", "triangular_solve")(lambda types, attrs: types[1:])
_infers("stablehlo", "optimization_barrier")(lambda types, attrs: types)
_infers("memref", "distinct_objects")(lambda types, attrs: types)
_infers("stablehlo", "constant")(lambda types, attrs: [attrs["value"].type])
_infers("tosa", "const")(lambda types, attrs: [attrs["values"].type])
_infers("stablehlo", "tuple")(lambda types, attrs: [ir.TupleType.get_tuple(types)])
_infers("stablehlo", "get_tuple_element")(lambda types, attrs: [types[0].get_type(attrs["index"].value)])
_infers("stablehlo", "get_dimension_size")(lambda types, attrs: [ir.Type.parse("tensor<i32>")])
_infers("stablehlo", "dynamic_slice")(lambda types, attrs: _tensor([*attrs["slice_sizes"]], types[0].element_type))
_infers("chlo", "constant_like")(lambda types, attrs: _tensor(types[0].shape, attrs["value"].type))
_infers("bufferization", "to_tensor")(lambda types, attrs: _tensor(types[0].shape, types[0].element_type))


@_infers("stablehlo", "transpose")
def _transpose(types: list[Any], attrs: Mapping[str, Any]) -> list[Any]:
    return _tensor([types[0].shape[dim] for dim in attrs["permutation"]], types[0].element_type)


@_infers("stablehlo", "broadcast")
def _broadcast(types: list[Any], attrs: Mapping[str, Any]) -> list[Any]:
    return _tensor([*attrs["broadcast_sizes"], *types[0].shape], types[0].element_type)


@_infers("stablehlo", "slice")
def _slice(types: list[Any], attrs: Mapping[str, Any]) -> list[Any]:
    ranges = map(range, attrs["start_indices"], attrs["limit_indices"], attrs["strides"])
    return _tensor(list(map(len, ranges)), types[0].element_type)


@_infers("stablehlo", "pad")
def _pad(types: list[Any], attrs: Mapping[str, Any]) -> list[Any]:
    dims = zip(types[0].shape, attrs["edge_padding_low"], attrs["edge_padding_high"], attrs["interior_padding"])
    return _tensor([size if size == _DYNAMIC else low + size + max(size - 1, 0) * gap + high
                    for size, low, high, gap in dims], types[0].element_type)


@_infers("stablehlo", "concatenate")
@_infers("tosa", "concat")
def _concatenate(types: list[Any], attrs: Mapping[str, Any]) -> list[Any]:
    joined = attrs.get("dimension", attrs.get("axis")).value
    columns = list(zip(*(type.shape for type in types)))
    shape, sizes = [max(column) for column in columns], columns[joined]
    shape[joined] = _DYNAMIC if _DYNAMIC in sizes else sum(sizes)
    return _tensor(shape, types[0].element_type)


@_infers("tosa", "reduce_all reduce_any reduce_max reduce_min reduce_product reduce_sum")
def _reduce(types: list[Any], attrs: Mapping[str, Any]) -> list[Any]:
    return _tensor([1 if dim == attrs["axis"].value else size for dim, size in enumerate(types[0].shape)],
                   types[0].element_type)


def _vector_without(source: ir.VectorType, dropped: list[int]) -> list[Any]:
    shape = [size for dim, size in enumerate(source.shape) if dim not in dropped]
    return [ir.VectorType.get(shape, source.element_type) if shape else source.element_type]


_infers("vector", "extract")(lambda types, attrs: _vector_without(types[0], [*range(len(attrs["static_position"]))]))
_infers("vector", "multi_reduction")(lambda types, attrs: _vector_without(types[0], [*attrs["reduction_dims"]]))
_infers("vector", "shuffle")(
    lambda types, attrs: [ir.VectorType.get([len(attrs["mask"]), *types[0].shape[1:]], types[0].element_type)])


@_infers("memref", "extract_strided_metadata")
def _metadata(types: list[Any], attrs: Mapping[str, Any]) -> list[Any]:
    base = ir.MemRefType.get([], types[0].element_type, memory_space=types[0].memory_space)
    return [base, *[ir.IndexType.get()] * (1 + 2 * types[0].rank)]
