"""Chains of ops on tensors that are too large for a cache, so that they run as fusion groups, tile by tile."""
import math

from kernels import Operand, Tensor, apply, data, empty, generic, loops_of
from networks import Networks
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

    def add_product(self, x: list[Value]) -> Value:
        return apply(self, "add", x[2], apply(self, "mul", x[0], x[1]))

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
        operands = [Operand(source, read), Operand(data(self, [taps], self.element, False), ["t"]),
                    self.filled(shape, loops)]
        return generic(self, [*loops, "t"], operands, self.add_product)

    def multiply(self, source: Tensor, earlier: list[Tensor]) -> Tensor:
        loops, columns = loops_of(source.shape), self.random.choice([5, 16, 40, 70])
        if source.shape[-1] * columns > 3000:
            return source

        batch = loops[:1] if len(loops) > 2 and self.chance(0.6) else []
        weights = data(self, [*source.shape[:len(batch)], source.shape[-1], columns], self.element, False)
        operands = [Operand(source, loops), Operand(weights, [*batch, loops[-1], "n"]),
                    self.filled([*source.shape[:-1], columns], [*loops[:-1], "n"])]
        return generic(self, [*loops, "n"], operands, self.add_product)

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
        text = f"tensor.extract_slice {source.value}{offsets} {shape} {[1] * len(shape)}"
        return Tensor(self.op(f"{text} : {source.value.type} to {type}", type), shape, self.element)

    def generate(self) -> None:
        self.element = self.random.choice(["f32", "f32", "f64", "i32"])
        shape = [self.random.randint(1, 4) for _ in range(self.random.randrange(3))]
        shape += [self.random.randint(20, 300), self.random.choice([8, 17, 32, 40, 100])]
        tensors = [data(self, shape, self.element, False)]
        steps = [self.normalize] * 3 + [self.join, self.slide, self.slide, self.multiply, self.reshape, self.crop]
        steps.append(self.add_bias)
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
