"""3x3 convolutions with constant weights, which --fp=fast may compute by Winograd's method."""
from kernels import Operand, Tensor, apply, data, empty, generic
from networks import Networks, constant
from program import Value

# Of the largest sum of the terms' magnitudes. docs/optimizations.md states this bound.
TOLERANCE = "1.0e-5"


class Winograd(Networks):
    """Asserts that each output is close to the same sum in f64."""

    flags = ["--fp=fast"]

    def product(self, image: Tensor, weights: Operand, sums: Operand, is_magnitude: bool = False) -> Tensor:
        def body(x: list[Value]) -> Value:
            factors = [value if value.type == x[2].type else self.op(f"arith.extf {value} : f32 to f64", "f64")
                       for value in x[:2]]
            term = apply(self, "mul", *factors)
            return apply(self, "add", x[2], self.op(f"math.absf {term} : f64", "f64") if is_magnitude else term)

        return generic(self, list("nhwcijk"), [Operand(image, ["n", "h + i", "w + j", "k"]), weights, sums], body)

    def start(self, shape: list[int], element: str, bias: Operand | None) -> Operand:
        def body(x: list[Value]) -> Value:
            if not bias:
                return self.constant(1, element)
            return x[0] if element == "f32" else self.op(f"arith.extf {x[0]} : f32 to f64", "f64")

        output = Operand(empty(self, shape, element, False), self.order)
        return output._replace(tensor=generic(self, self.order, [bias, output] if bias else [output], body))

    def largest(self, inputs: list[Tensor], measure: str) -> Value:
        def body(x: list[Value]) -> Value:
            if measure == "size":
                return apply(self, "max", x[0], x[1])
            error = apply(self, "sub", self.op(f"arith.extf {x[0]} : f32 to f64", "f64"), x[1])
            return apply(self, "max", self.op(f"math.absf {error} : f64", "f64"), x[2])

        zero = Tensor(self.op("arith.constant dense<0.0> : tensor<f64>", "tensor<f64>"), [], "f64")
        operands = [Operand(tensor, self.order) for tensor in inputs]
        result = generic(self, self.order, [*operands, Operand(zero, [])], body)
        return self.op(f"tensor.extract {result.value}[] : tensor<f64>", "f64")

    def generate(self) -> None:
        self.order = list("nhwc")
        sizes = {"n": self.random.choice([1, 1, 2]), "h": self.random.randint(5, 30), "w": self.random.randint(5, 22),
                 "k": self.random.choice([32, 48]), "c": self.random.choice([32, 48, 80, 144]), "i": 3, "j": 3}
        shape = [sizes[dim] for dim in self.order]
        image = data(self, [sizes["n"], sizes["h"] + 2, sizes["w"] + 2, sizes["k"]], "f32", False)
        stored = self.random.sample(list("ijkc"), 4)
        weights = Operand(constant(self, [sizes[loop] for loop in stored]), stored)
        bias = Operand(constant(self, [sizes["c"]]), ["c"]) if self.chance(0.5) else None

        result = self.product(image, weights, self.start(shape, "f32", bias))
        exact = self.product(image, weights, self.start(shape, "f64", bias))
        size = self.largest([self.product(image, weights, self.start(shape, "f64", None), True)], "size")
        bound = apply(self, "mul", size, self.op(f"arith.constant {TOLERANCE} : f64", "f64"))
        is_close = self.op(f"arith.cmpf ole, {self.largest([result, exact], 'error')}, {bound} : f64", "i1")
        self.line(f'cf.assert {is_close}, "too far from the exact sum"')
