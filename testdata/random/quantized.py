"""Products and convolutions of bytes, in any layout and with any zero points; and int8 networks in TOSA."""
import math

from kernels import Operand, Tensor, apply, data, elementwise, generic, starting_sums
from layers import print_network
from program import Program, Value, shaped

COLUMNS = [3, 4, 8, 15, 16, 17, 40, 49, 64, 70, 130]
DEPTHS = [1, 2, 3, 4, 5, 8, 11, 32]


class Quantized(Program):
    def weights(self, shape: list[int]) -> Tensor:
        """Often extreme, which is where a kernel would saturate, and often small enough to take a zero point."""
        choices = self.random.choice([range(256), [127, 128], range(20, 100)])
        digits = bytes(self.random.choices(choices, k=math.prod(shape))).hex()
        type = shaped("tensor", shape, "i8")
        return Tensor(self.op(f'arith.constant dense<"0x{digits}"> : {type}', type), shape, "i8")

    def zero_point(self) -> Value | None:
        number = self.random.choice([0, 3, 128, -128, 1000])
        if self.chance(0.8):
            return self.constant(number, "i32") if number else None
        return self.op(f"arith.index_cast {self.opaque(number)} : index to i32", "i32")

    def factor(self, byte: Value, zero_point: Value | None) -> Value:
        wide = self.op(f"arith.{self.random.choice(['extsi', 'extsi', 'extui'])} {byte} : i8 to i32", "i32")
        return apply(self, "sub", wide, zero_point) if zero_point else wide

    def generate(self) -> None:
        if self.chance(0.3) and not self.suits_mlir:
            print_network(self, is_streamed=False)
        else:
            self.print_product(is_depthwise=self.chance(0.25))

    def print_product(self, is_depthwise: bool) -> None:
        """Loop c goes through the columns, g through groups with weights of their own, and k through the depth."""
        pick, is_dynamic = self.random.choice, self.chance(0.2)
        sizes = {"h": pick([1, 2, 5]), "w": pick([1, 3, 7, 13]), "g": pick([1, 1, 1, 2, 3]), "c": pick(COLUMNS),
                 "i": pick([1, 3]), "j": pick([1, 2, 3]), "k": 1 if is_depthwise else pick(DEPTHS)}
        stride, dilation = pick([1, 2]), pick([1, 1, 2])
        channels = "c" if is_depthwise else "k"
        dims = [(f"h * {stride} + i", (sizes["h"] - 1) * stride + sizes["i"]),
                (f"w + j * {dilation}", sizes["w"] + (sizes["j"] - 1) * dilation), (channels, sizes[channels])]
        if self.chance(0.7):
            dims.insert(pick([0, 2]), ("g", sizes["g"]))
        if self.chance(0.2):
            self.random.shuffle(dims)
        image = Operand(data(self, [size for _, size in dims], "i8", False), [subscript for subscript, _ in dims])
        # Printing the image keeps it from being fused into the product.
        self.print_digest(image.tensor.value, image.tensor.shape, "i8")

        order = self.random.sample("gijkc", 5) if self.chance(0.5) else list("gijkc")
        shape = [sizes[loop] for loop in order]
        weights = self.weights(shape) if self.chance(0.6) else data(self, shape, "i8", False)
        self.print_digest(weights.value, shape, "i8")
        inputs = self.random.sample([image, Operand(weights, order)], 2)
        zero_points = [self.zero_point() if operand is image or self.chance(0.4) else None for operand in inputs]
        sums = starting_sums(self, sizes, list("hwgc"), "i32", is_dynamic)

        def body(x: list[Value]) -> Value:
            return apply(self, "add", x[2], apply(self, "mul", *map(self.factor, x, zero_points)))

        results = [generic(self, self.random.sample(list(sizes), len(sizes)), [*inputs, sums], body)]
        if self.chance(0.6):
            results.append(elementwise(self, results[0], results, is_dynamic))
        for result in results:
            if result is results[-1] or self.chance(0.2):
                self.print_digest(result.value, result.shape, result.element)


class Streamed(Program):
    """Networks whose layers take turns, to save workspace."""
    flags = ["--arena"]

    def generate(self) -> None:
        print_network(self, is_streamed=True)
