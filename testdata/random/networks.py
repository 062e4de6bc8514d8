"""Small convolutional networks in any layout, with constant weights: what the passes over a whole graph work on."""
import math
import struct

from kernels import Operand, Tensor, apply, data, empty, generic, loops_of
from program import Program, Value, declared, names, shaped, types

SQUARE = [9, 9]  # Too large to be evaluated at translation time.


def constant(p: Program, shape: list[int], least: float = -1) -> Tensor:
    type = shaped("tensor", shape, "f32")
    numbers = [p.random.uniform(least, 1) for _ in range(math.prod(shape))]
    literal = "0.5" if p.chance(0.1) else f'"0x{struct.pack(f"<{len(numbers)}f", *numbers).hex()}"'
    return Tensor(p.op(f"arith.constant dense<{literal}> : {type}", type), shape, "f32")


class Networks(Program):
    """`order` names the dimensions of every image: n, c, h and w."""

    order: list[str]
    channels = [3, 8, 9, 16, 20]

    def sizes(self, image: Tensor) -> dict[str, int]:
        return dict(zip(self.order, image.shape))

    def output(self, sizes: dict[str, int]) -> Operand:
        return Operand(empty(self, [sizes[dim] for dim in self.order], "f32", False), self.order)

    def weights(self, sizes: dict[str, int], loops: list[str]) -> Operand:
        """Stored in any order, and sometimes computed from other constants."""
        loops = self.random.sample(loops, len(loops))
        shape = [sizes[loop] for loop in loops]
        if self.chance(0.2):
            return Operand(data(self, shape, "f32", False), loops)
        if self.chance(0.6):
            return Operand(constant(self, shape), loops)
        dims = loops_of(shape)
        operands = [Operand(constant(self, shape[::-1]), dims[::-1]), Operand(constant(self, shape[:1]), dims[:1]),
                    Operand(empty(self, shape, "f32", False), dims)]
        return Operand(generic(self, dims, operands, lambda x: apply(self, "mul", x[0], x[1])), loops)

    def sums(self, sizes: dict[str, int], earlier: list[Tensor]) -> Operand:
        """What a convolution adds to: a splat, a bias, or an image that may be needed again."""
        output = self.output(sizes)
        alike = [image for image in earlier if image.shape == output.tensor.shape]
        if alike and self.chance(0.4):
            return Operand(self.random.choice(alike), self.order)
        if self.chance(0.3):
            type = output.tensor.value.type
            return Operand(output.tensor._replace(value=self.op(f"arith.constant dense<0.25> : {type}", type)),
                           self.order)
        return Operand(generic(self, self.order, [self.weights(sizes, ["c"]), output], lambda x: x[0]), self.order)

    def pad(self, image: Tensor) -> Tensor:
        low, high = ([self.random.randrange(3) if dim in "hw" else 0 for dim in self.order] for _ in "lh")
        shape = [sum(parts) for parts in zip(image.shape, low, high)]
        filler, type = self.constant(self.random.randrange(2), image.element), shaped("tensor", shape, image.element)
        result, = self.begin(f"tensor.pad {image.value} low{low} high{high} {{", [type])
        with self.scope(closing=f"}} : {image.value.type} to {type}"):
            self.line(f"^bb0({declared([self.fresh('index') for _ in shape])}):")
            self.line(f"tensor.yield {filler} : {image.element}")
        return Tensor(result, shape, image.element)

    def convolve(self, image: Tensor, earlier: list[Tensor]) -> Tensor:
        given, is_depthwise = self.sizes(image), self.chance(0.3)
        window, stride = min(self.random.choice([1, 3]), given["h"], given["w"]), self.random.choice([1, 1, 2])
        sizes = {"n": given["n"], "c": given["c"] if is_depthwise else self.random.choice(self.channels),
                 "k": given["c"], "h": (given["h"] - window) // stride + 1, "w": (given["w"] - window) // stride + 1,
                 "i": window, "j": window}
        reduced = ["i", "j"] if is_depthwise else self.random.sample(["k", "i", "j"], 3)
        read = {"n": "n", "c": "c" if is_depthwise else "k", "h": f"h * {stride} + i", "w": f"w * {stride} + j"}
        operands = [Operand(image, [read[dim] for dim in self.order]), self.weights(sizes, ["c", *reduced]),
                    self.sums(sizes, earlier)]
        return generic(self, self.order + reduced, operands,
                       lambda x: apply(self, "add", x[2], apply(self, "mul", x[0], x[1])))

    def normalize(self, image: Tensor) -> Tensor:
        sizes, dim = self.sizes(image), self.random.choice("ccch")

        def body(x: list[Value]) -> Value:
            variance = apply(self, "add", apply(self, "mul", x[2], x[2]), self.constant(1, "f32"))
            deviation = self.op(f"math.sqrt {variance} : f32", "f32")
            scale = self.op(f"arith.divf {x[3]}, {deviation} : f32", "f32")
            return apply(self, "mul", apply(self, "sub", x[0], x[1]), scale)

        output = Operand(image, self.order) if self.chance(0.3) else self.output(sizes)
        statistics = [self.weights(sizes, [dim]) for _ in range(3)]
        return generic(self, self.order, [Operand(image, self.order), *statistics, output], body)

    def join(self, image: Tensor, earlier: list[Tensor]) -> Tensor:
        other = self.random.choice([candidate for candidate in earlier if candidate.shape == image.shape])
        name = self.random.choice(["add", "max"])
        if self.chance(0.4):
            operands = [Operand(image, self.order), Operand(other, self.order)]
        else:
            operands = [Operand(image, self.order), Operand(other, self.order), self.output(self.sizes(image))]
        return generic(self, self.order, operands, lambda x: apply(self, name, x[0], x[1]))

    def concatenate(self, image: Tensor, earlier: list[Tensor]) -> Tensor:
        """Along the channels, of which some are then left out."""
        dim = self.order.index("c")
        alike = [other for other in earlier if {**self.sizes(other), "c": 0} == {**self.sizes(image), "c": 0}]
        other, shape = self.random.choice(alike), list(image.shape)
        shape[dim] += other.shape[dim]
        whole, parts = shaped("tensor", shape, "f32"), [image.value, other.value]
        joined = self.op(f"tensor.concat dim({dim}) {names(parts)} : ({types(parts)}) -> {whole}", whole)

        offsets = [self.random.randrange(2) * (name == "c") for name in self.order]
        shape[dim] -= offsets[dim]
        type = shaped("tensor", shape, "f32")
        text = f"tensor.extract_slice {joined}{offsets} {shape} {[1] * len(shape)} : {whole} to {type}"
        return Tensor(self.op(text, type), shape, "f32")

    def generate(self) -> None:
        self.order = list(self.random.choice(["nchw", "nchw", "nhwc", "chwn", "nhcw"]))
        sizes = {"n": self.random.choice([1, 2]), "c": self.random.choice(self.channels),
                 "h": self.random.randint(4, 9), "w": self.random.randint(4, 9)}
        images = [data(self, [sizes[dim] for dim in self.order], "f32", False)]
        for _ in range(self.random.randint(2, 8)):
            if self.chance(0.3):
                images.append(self.random.choice([self.pad, self.normalize])(images[-1]))
            else:
                layer = self.random.choice([self.convolve, self.convolve, self.join, self.concatenate])
                images.append(layer(images[-1], images))

        for image in images:
            if image is images[-1] or self.chance(0.15):
                self.print_digest(image.value, image.shape, "f32")


class Deep(Program):
    """Hundreds of small products in one function, some of whose results live long."""

    def generate(self) -> None:
        tensors = [data(self, SQUARE, "i32", False) for _ in range(3)]
        for _ in range(self.random.randint(100, 300)):
            x, y, sums = tensors[-1], self.random.choice(tensors), self.random.choice(tensors[-4:])
            operands = [Operand(x, ["i", "k"]), Operand(y, ["k", "j"]), Operand(sums, ["i", "j"])]
            tensors.append(generic(self, list("ijk"), operands, lambda x: apply(self, "add", x[2], self.mix(*x[:2]))))
            if self.chance(0.01):
                self.print_digest(tensors[-1].value, SQUARE, "i32")
        self.print_digest(tensors[-1].value, SQUARE, "i32")

    def mix(self, x: Value, y: Value) -> Value:
        """Products alone would soon all be zero."""
        return self.op(f"arith.xori {x}, {apply(self, 'mul', y, self.constant(2654435, 'i32'))} : i32", "i32")
