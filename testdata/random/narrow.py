"""Products whose factors are stored in fewer bits than they are multiplied in."""
import math
import struct

from kernels import Operand, Tensor, apply, data, empty, generic
from networks import Networks, constant
from program import Program, Value, shaped


def join_depth(p: Program, operand: Operand) -> Operand:
    """Collapses the dimensions g and k, which are neighbours, into k."""
    tensor, at = operand.tensor, operand.subscripts.index("g")
    shape = [*tensor.shape[:at], math.prod(tensor.shape[at:at + 2]), *tensor.shape[at + 2:]]
    type, groups = shaped("tensor", shape, "f32"), [[0, 1], [2]] if at == 0 else [[0], [1, 2]]
    value = p.op(f"tensor.collapse_shape {tensor.value} {groups} : {tensor.value.type} into {type}", type)
    return Operand(Tensor(value, shape, "f32"), [loop for loop in operand.subscripts if loop != "g"])


class Widened(Networks):
    """Convolutions of words that were bytes, or nearly: a zero point, the padding or a weight may not fit."""

    def widen(self, image: Tensor) -> Tensor:
        def body(x: list[Value]) -> Value:
            byte = self.op(f"arith.trunci {x[0]} : i32 to i8", "i8")
            word = self.op(f"arith.{self.random.choice(['extui', 'extsi'])} {byte} : i8 to i32", "i32")
            return apply(self, "sub", word, self.constant(self.random.choice([0, 0, 128, 127, -3, 255]), "i32"))

        output = Operand(empty(self, image.shape, "i32", False), self.order)
        return generic(self, self.order, [Operand(image, self.order), output], body)

    def generate(self) -> None:
        self.order = list(self.random.choice(["nhwc", "nchw"]))
        sizes = {"n": 1, "c": self.random.choice(self.channels),
                 "h": self.random.randint(4, 9), "w": self.random.randint(4, 9)}
        image = self.widen(data(self, [sizes[dim] for dim in self.order], "i32", False))
        padded = self.pad(image) if self.chance(0.7) else image

        given, (least, most) = self.sizes(padded), self.random.choice([(-128, 127), (0, 255), (-128, 128)])
        shape = [self.random.choice(self.channels), given["c"], 3, 3]
        type = shaped("tensor", shape, "i32")
        numbers = [least, most, *(self.random.randint(least, most) for _ in range(math.prod(shape) - 2))]
        digits = struct.pack(f"<{len(numbers)}i", *numbers).hex()
        weights = Tensor(self.op(f'arith.constant dense<"0x{digits}"> : {type}', type), shape, "i32")

        sizes = {"n": 1, "c": shape[0], "h": given["h"] - 2, "w": given["w"] - 2}
        read = {"n": "n", "c": "k", "h": "h + i", "w": "w + j"}
        operands = [Operand(padded, [read[dim] for dim in self.order]), Operand(weights, list("ckij")),
                    Operand(data(self, [sizes[dim] for dim in self.order], "i32", False), self.order)]
        result = generic(self, [*self.order, *"kij"], operands,
                         lambda x: apply(self, "add", x[2], apply(self, "mul", x[0], x[1])))
        for tensor in [result, image][:1 + self.chance(0.1)]:
            self.print_digest(tensor.value, tensor.shape, "i32")


class Weights(Program):
    """A few rows times constant weights, which may be narrow, and scaled for each column or each group of rows."""

    def narrow(self, shape: list[int], element: str) -> Tensor:
        if element == "f32":
            return constant(self, shape)
        type, count = shaped("tensor", shape, element), math.prod(shape)
        choices = {"i8": [f"{byte:02X}" for byte in range(256)], "i4": [f"{byte:02X}" for byte in range(16)]}
        elements = choices.get(element, [f"{byte:02X}{top}" for byte in range(256) for top in ("3C", "BB")])
        digits = "".join(self.random.choices(elements, k=count))
        return Tensor(self.op(f'arith.constant dense<"0x{digits}"> : {type}', type), shape, element)

    def widen(self, x: Value) -> Value:
        name = "extf" if x.type in ("f16", "bf16") else self.random.choice(["sitofp", "uitofp"])
        return x if x.type == "f32" else self.op(f"arith.{name} {x} : {x.type} to f32", "f32")

    def generate(self) -> None:
        sizes = {"m": self.random.choice([1, 1, 2, 3, 5, 9, 30]), "n": self.random.choice([4, 24, 64, 100, 130, 200]),
                 "g": self.random.choice([1, 2, 7]), "k": self.random.choice([3, 16, 32, 33])}
        stored, scaled = self.random.choice(["gkn", "ngk"]), self.random.choice(["", "n", "gn", "ng"])
        element = self.random.choice(["f32", "i8", "i4", "f16", "bf16"])
        operands = [Operand(data(self, [sizes[loop] for loop in "mgk"], "f32", False), list("mgk")),
                    Operand(self.narrow([sizes[loop] for loop in stored], element), list(stored)),
                    Operand(constant(self, [sizes[loop] for loop in scaled]), list(scaled)),
                    Operand(data(self, [sizes["m"], sizes["n"]], "f32", False), list("mn"))]

        def dequantize(x: list[Value]) -> Value:
            return apply(self, "mul", self.widen(x[0]), x[1]) if scaled else self.widen(x[0])

        is_separate, loops = self.chance(0.5), list("mngk")
        if is_separate:
            wide = Operand(empty(self, operands[1].tensor.shape, "f32", False), list(stored))
            weights = generic(self, list("ngk"), [*operands[1:3], wide], dequantize)
            joined = [join_depth(self, operands[0]), join_depth(self, wide._replace(tensor=weights))]
            operands, loops = [*joined, operands[3]], list("mnk")

        def body(x: list[Value]) -> Value:
            weight = x[1] if is_separate else dequantize(x[1:])
            if self.chance(0.2):
                return self.op(f"math.fma {x[0]}, {weight}, {x[-1]} : f32", "f32")
            return apply(self, self.random.choice(["add", "add", "sub"]), x[-1], apply(self, "mul", x[0], weight))

        result = generic(self, loops, operands, body)
        self.print_digest(result.value, result.shape, "f32")
