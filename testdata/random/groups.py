"""Chains of ops on tensors that are too large for a cache, so that they run as fusion groups, tile by tile."""
import math

from kernels import Operand, Tensor, apply, data, empty, generic, loops_of
from networks import Networks, constant
from program import Program, Value, shaped


class Rows(Program):
    """Softmax, norms and attention, with the slices, reshapes and transposes that could make tiles depend on others."""

    element: str

    def new(self, shape: list[int], loops: list[str]) -> Operand:
        return Operand(empty(self, shape, self.element, False), loops)

    def filled(self, shape: list[int], loops: list[str]) -> Operand:
        number = self.constant(self.random.randrange(2), self.element)
        return Operand(generic(self, loops_of(shape), [self.new(shape, loops_of(shape))], lambda _: number), loops)

    def combine(self, x: list[Value]) -> Value:
        value = apply(self, self.random.choice(["sub", "max", "add"]), x[0], x[1])
        if self.chance(0.2):
            position = self.op(f"linalg.index {self.random.randrange(2)} : index", "index")
            value = apply(self, "add", value, self.scramble(position, self.element))
        return value

    def normalize(self, source: Tensor, earlier: list[Tensor]) -> Tensor:
        loops = loops_of(source.shape)
        dim = len(loops) - 1 if self.chance(0.8) else self.random.randrange(len(loops))
        kept, name = loops[:dim] + loops[dim + 1:], self.random.choice(["add", "max"])
        sums = self.filled(source.shape[:dim] + source.shape[dim + 1:], kept)
        totals = generic(self, loops, [Operand(source, loops), sums], lambda x: apply(self, name, *x))
        if self.chance(0.1):
            self.print_digest(totals.value, totals.shape, self.element)

        output = Operand(source, loops) if self.chance(0.3) else self.new(source.shape, loops)
        return generic(self, loops, [Operand(source, loops), Operand(totals, kept), output], self.combine)

    def join(self, source: Tensor, earlier: list[Tensor]) -> Tensor:
        loops = loops_of(source.shape)
        other = self.random.choice([tensor for tensor in earlier if tensor.shape == source.shape])
        order = self.random.sample(loops, len(loops)) if self.chance(0.3) else loops
        output = self.new([source.shape[loops.index(loop)] for loop in order], order)
        return generic(self, loops, [Operand(source, loops), Operand(other, loops), output], self.combine)

    def slide(self, source: Tensor, earlier: list[Tensor]) -> Tensor:
        """A window along any dimension, which may step over elements."""
        loops, shape = loops_of(source.shape), list(source.shape)
        dim = self.random.randrange(len(shape))
        taps, stride = min(self.random.randint(1, 4), shape[dim]), self.random.choice([1, 1, 2, 3])
        shape[dim] = (shape[dim] - taps) // stride + 1
        read = [f"{loop} * {stride} + t" if loop == loops[dim] else loop for loop in loops]
        operands = [Operand(source, read), Operand(data(self, [taps], self.element, False), ["t"]), self.filled(shape, loops)]
        return generic(self, [*loops, "t"], operands, lambda x: apply(self, "add", x[2], apply(self, "mul", x[0], x[1])))

    def multiply(self, source: Tensor, earlier: list[Tensor]) -> Tensor:
        loops, columns = loops_of(source.shape), self.random.choice([5, 16, 40, 70])
        if source.shape[-1] * columns > 3000:
            return source

        batch = loops[:1] if len(loops) > 2 and self.chance(0.6) else []
        weights = data(self, [*source.shape[:len(batch)], source.shape[-1], columns], self.element, False)
        operands = [Operand(source, loops), Operand(weights, [*batch, loops[-1], "n"]),
                    self.filled([*source.shape[:-1], columns], [*loops[:-1], "n"])]
        return generic(self, [*loops, "n"], operands, lambda x: apply(self, "add", x[2], apply(self, "mul", x[0], x[1])))

    def add_bias(self, source: Tensor, earlier: list[Tensor]) -> Tensor:
        """After a reduction and a reshape, to the last dimensions."""
        source = self.reshape(self.multiply(source, earlier), earlier)
        loops, first = loops_of(source.shape), self.random.randrange(len(source.shape))
        bias = Operand(data(self, source.shape[first:], self.element, False), loops[first:])
        return generic(self, loops, [Operand(source, loops), bias, self.new(source.shape, loops)], self.combine)

    def reshape(self, source: Tensor, earlier: list[Tensor]) -> Tensor:
        count = math.prod(source.shape)
        rows = self.random.choice([size for size in range(1, 300) if count % size == 0])
        shape = [math.prod(source.shape[:-1]), source.shape[-1]] if self.chance(0.6) else [rows, count // rows]
        if self.chance(0.4):
            batch = self.random.choice([size for size in range(1, 7) if shape[0] % size == 0])
            shape = [batch, shape[0] // batch, shape[1]]
        if self.chance(0.3) and shape[-1] % 4 == 0:
            shape[-1:] = [shape[-1] // 4, 4]

        flat, type = shaped("tensor", [count], self.element), shaped("tensor", shape, self.element)
        dims = list(range(len(source.shape)))
        row = self.op(f"tensor.collapse_shape {source.value} [{dims}] : {source.value.type} into {flat}", flat)
        text = f"tensor.expand_shape {row} [{list(range(len(shape)))}] output_shape {shape} : {flat} into {type}"
        return Tensor(self.op(text, type), shape, self.element)

    def crop(self, source: Tensor, earlier: list[Tensor]) -> Tensor:
        offsets = [self.random.randrange(min(size, 3)) * self.chance(0.5) for size in source.shape]
        shape = [max(size - offset - self.random.randrange(2), 1) for size, offset in zip(source.shape, offsets)]
        type = shaped("tensor", shape, self.element)
        text = f"tensor.extract_slice {source.value}{offsets} {shape} {[1] * len(shape)} : {source.value.type} to {type}"
        return Tensor(self.op(text, type), shape, self.element)

    def generate(self) -> None:
        self.element = self.random.choice(["f32", "f32", "f64", "i32"])
        shape = [self.random.randint(1, 4) for _ in range(self.random.randrange(3))]
        shape += [self.random.randint(20, 300), self.random.choice([8, 17, 32, 40, 100])]
        tensors = [data(self, shape, self.element, False)]
        steps = [self.normalize] * 3 + [self.join, self.slide, self.slide, self.multiply, self.reshape, self.crop,
                                        self.add_bias]
        for _ in range(self.random.randint(2, 7)):
            tensors.append(self.random.choice(steps)(tensors[-1], tensors))

        for tensor in tensors:
            if tensor is tensors[-1] or self.chance(0.1):
                self.print_digest(tensor.value, tensor.shape, self.element)


class Images(Networks):
    """Padded convolutions over large images with few channels, which share rows between tiles."""

    channels = [3, 4, 8, 16]

    def generate(self) -> None:
        self.order = list(self.random.choice(["nhwc", "nhwc", "nchw"]))
        sizes = {"n": self.random.choice([1, 1, 2]), "c": self.random.choice(self.channels),
                 "h": self.random.randint(20, 150), "w": self.random.randint(8, 60)}
        images = [data(self, [sizes[dim] for dim in self.order], "f32", False)]
        for _ in range(self.random.randint(2, 4)):
            image = self.pad(images[-1]) if self.chance(0.6) else images[-1]
            images.append(self.convolve(image, images))
            if self.chance(0.4):
                images.append(self.join(images[-1], images) if self.chance(0.5) else self.normalize(images[-1]))

        for image in images:
            if image is images[-1] or self.chance(0.1):
                self.print_digest(image.value, image.shape, "f32")


def join_depth(p: Program, operand: Operand) -> Operand:
    """Collapses the dimensions g and k, which are neighbours, into k."""
    tensor, at = operand.tensor, operand.subscripts.index("g")
    shape = [*tensor.shape[:at], math.prod(tensor.shape[at:at + 2]), *tensor.shape[at + 2:]]
    type, groups = shaped("tensor", shape, "f32"), [[0, 1], [2]] if at == 0 else [[0], [1, 2]]
    value = p.op(f"tensor.collapse_shape {tensor.value} {groups} : {tensor.value.type} into {type}", type)
    return Operand(Tensor(value, shape, "f32"), [loop for loop in operand.subscripts if loop != "g"])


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
