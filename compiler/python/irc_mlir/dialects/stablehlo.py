"""The stablehlo dialect, with the attributes that JAX's bindings make through classes of their own."""
from collections.abc import Sequence
from typing import Any

from .. import ir
from ._classes import complete_dialect


class _Enum:
    def __init__(self, name: str) -> None:
        self._name = name

    def get(self, value: str, context: ir.Context | None = None) -> ir.Attribute:
        return ir.Attribute.parse(f"#stablehlo<{self._name} {value}>", context)


class _Fields:
    def __init__(self, name: str, fields: str) -> None:
        self._name, self._fields = name, fields.split()

    def get(self, *arguments: int | Sequence[int], context: ir.Context | None = None, **keywords: Any) -> ir.Attribute:
        given = {**dict(zip(self._fields, arguments)), **keywords}
        values = ((name, value if isinstance(value, int) else [*map(int, value)]) for name, value in given.items())
        listed = ", ".join(f"{_FIELD_NAMES.get(name, name)} = {value}" for name, value in values if value != [])
        return ir.Attribute.parse(f"#stablehlo.{self._name}<{listed}>", context)


_FIELD_NAMES = {"scattered_dims_to_operand_dims": "scatter_dims_to_operand_dims"}

ComparisonDirectionAttr = _Enum("comparison_direction")
ComparisonTypeAttr = _Enum("comparison_type")
FftTypeAttr = _Enum("fft_type")
PrecisionAttr = _Enum("precision")
RngAlgorithmAttr = _Enum("rng_algorithm")
RngDistributionAttr = _Enum("rng_distribution")
TransposeAttr = _Enum("transpose")

DotDimensionNumbers = _Fields("dot", "lhs_batching_dimensions rhs_batching_dimensions lhs_contracting_dimensions "
                              "rhs_contracting_dimensions")
GatherDimensionNumbers = _Fields("gather", "offset_dims collapsed_slice_dims operand_batching_dims "
                                 "start_indices_batching_dims start_index_map index_vector_dim")
ScatterDimensionNumbers = _Fields("scatter", "update_window_dims inserted_window_dims input_batching_dims "
                                  "scatter_indices_batching_dims scattered_dims_to_operand_dims index_vector_dim")


class ConvDimensionNumbers:
    @staticmethod
    def get(input_batch_dimension: int, input_feature_dimension: int, input_spatial_dimensions: Sequence[int],
            kernel_input_feature_dimension: int, kernel_output_feature_dimension: int,
            kernel_spatial_dimensions: Sequence[int], output_batch_dimension: int, output_feature_dimension: int,
            output_spatial_dimensions: Sequence[int], ctx: ir.Context | None = None) -> ir.Attribute:
        def layout(letters: str, first: int, second: int, spatial: Sequence[int]) -> str:
            names = {first: letters[0], second: letters[1], **{dim: str(i) for i, dim in enumerate(spatial)}}
            return f"[{', '.join(names[dim] for dim in sorted(names))}]"

        image = layout("bf", input_batch_dimension, input_feature_dimension, input_spatial_dimensions)
        kernel = layout("io", kernel_input_feature_dimension, kernel_output_feature_dimension,
                        kernel_spatial_dimensions)
        output = layout("bf", output_batch_dimension, output_feature_dimension, output_spatial_dimensions)
        return ir.Attribute.parse(f"#stablehlo.conv<{image}x{kernel}->{output}>", ctx)


__getattr__ = complete_dialect(globals(), "stablehlo")
