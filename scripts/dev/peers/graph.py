"""A graph of ONNX operators, which can be written as an ONNX model or run as a JAX function."""
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import numpy as np
from onnx import TensorProto, helper, numpy_helper

from .operators import OPERATORS, Array

# ONNX Runtime fuses convolutions only in older operator sets, so a graph takes the oldest that has its operators.
OLDEST_OPSET, LATER_OPERATORS, IR_VERSION = 17, {"Gelu": 20, "RMSNormalization": 23}, 11


@dataclass(frozen=True)
class Tensor:
    graph: "Graph"
    name: str
    shape: tuple[int, ...]
    dtype: Any

    def apply(self, operator: str, *others: "Tensor", **attributes: object) -> "Tensor":
        return self.graph.add(operator, [self, *others], attributes)

    def __add__(self, other: "Tensor") -> "Tensor":
        return self.apply("Add", other)

    def __mul__(self, other: "Tensor") -> "Tensor":
        return self.apply("Mul", other)

    def __matmul__(self, other: "Tensor") -> "Tensor":
        return self.apply("MatMul", other)

    def reshape(self, *shape: int) -> "Tensor":
        return self.apply("Reshape", self.graph.constant(shape, np.int64))

    def transpose(self, *order: int) -> "Tensor":
        return self.apply("Transpose", perm=order)


class Node(NamedTuple):
    operator: str
    operands: list[str]
    attributes: dict[str, Any]
    result: str


class Graph:
    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        self.inputs: dict[str, Array] = {}
        self.constants: dict[str, Array] = {}
        self.nodes: list[Node] = []
        self.outputs: Sequence[Tensor] = []

    def normal(self, shape: Sequence[int], deviation: float = 1) -> Array:
        return self.random.standard_normal(shape, np.float32) * np.float32(deviation)

    def input(self, *shape: int) -> Tensor:
        name = f"input{len(self.inputs)}"
        self.inputs[name] = self.normal(shape)
        return Tensor(self, name, shape, np.float32)

    def constant(self, value: object, dtype: Any = np.float32) -> Tensor:
        name = f"constant{len(self.constants)}"
        array = self.constants[name] = np.asarray(value, dtype)
        return Tensor(self, name, array.shape, dtype)

    def weights(self, *shape: int, deviation: float) -> Tensor:
        return self.constant(self.normal(shape, deviation))

    def add(self, operator: str, operands: list[Tensor], attributes: dict[str, Any]) -> Tensor:
        """JAX works out the result's shape."""
        def run(variables: dict[str, Array]) -> Array:
            values = self.constants | variables
            return OPERATORS[operator](*(values[operand.name] for operand in operands), **attributes)

        result = jax.eval_shape(run, {operand.name: jax.ShapeDtypeStruct(operand.shape, operand.dtype)
                                      for operand in operands if operand.name not in self.constants})
        name = f"value{len(self.nodes)}"
        self.nodes.append(Node(operator, [operand.name for operand in operands], attributes, name))
        return Tensor(self, name, result.shape, result.dtype)

    def run_in_jax(self, *inputs: Array) -> list[Array]:
        values = self.constants | dict(zip(self.inputs, inputs))
        for node in self.nodes:
            values[node.result] = OPERATORS[node.operator](*(values[name] for name in node.operands), **node.attributes)
        return [values[output.name] for output in self.outputs]

    def to_onnx(self) -> bytes:
        """Inputs and outputs are f32."""
        graph = helper.make_graph(
            [helper.make_node(node.operator, node.operands, [node.result], **node.attributes) for node in self.nodes],
            "network",
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, data.shape) for name, data in self.inputs.items()],
            [helper.make_tensor_value_info(output.name, TensorProto.FLOAT, output.shape) for output in self.outputs],
            [numpy_helper.from_array(value, name) for name, value in self.constants.items()])
        opset = max(LATER_OPERATORS.get(node.operator, OLDEST_OPSET) for node in self.nodes)
        model = helper.make_model(graph, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", opset)])
        return bytes(model.SerializeToString())
