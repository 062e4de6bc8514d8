"""Ops on tensors of random sparse formats. Each is also done on dense tensors, and the program stops if they differ."""
import math
from collections.abc import Callable
from typing import NamedTuple

from program import Program, Value, arith, names, shaped, typed

LOOPS = "ijkl"


class Twins(NamedTuple):
    """The same elements twice. `stored` is usually sparse."""
    dense: Value
    stored: Value
    shape: list[int]


def affine_map(loops: int, subscripts: list[str]) -> str:
    return f"affine_map<({names(LOOPS[:loops])}) -> ({names(subscripts)})>"


class Sparse(Program):
    element = ""

    # Formats.

    def level_expressions(self, shape: list[int]) -> list[str]:
        levels = []
        for dim, size in enumerate(shape):
            blocks = [block for block in (2, 3) if size % block == 0]
            if blocks and self.chance(0.2):
                block = self.random.choice(blocks)
                levels += [f"d{dim} floordiv {block}", f"d{dim} mod {block}"]
            else:
                levels.append(f"d{dim}")
        if self.chance(0.5):
            self.random.shuffle(levels)
        return levels

    def level_types(self, count: int) -> list[str]:
        kinds = self.random.choices(["dense", "compressed", "loose_compressed"], [4, 5, 1], k=count)
        if count < 2 or self.chance(0.7):
            return kinds

        # A tail in coordinate format.
        start = self.random.randrange(count - 1)
        order = ["nonordered"] * self.chance(0.25)
        layout = ["soa"] * self.chance(0.5)
        for level in range(start, count):
            properties = ["nonunique"] * (level < count - 1 or self.chance(0.1)) + order + layout * (level > start)
            kind = "singleton" if level > start else "compressed"
            kinds[level] = f"{kind}({names(properties)})" if properties else kind
        return kinds

    def sparse_type(self, shape: list[int]) -> str:
        if not shape:
            return self.dense_type(shape)
        expressions = self.level_expressions(shape)
        levels = [f"{level} : {kind}" for level, kind in zip(expressions, self.level_types(len(expressions)))]
        dims = [f"d{dim}" for dim in range(len(shape))]
        widths = [f", {key} = {self.random.choice([0, 16, 32, 64])}" for key in ("posWidth", "crdWidth")]
        encoding = f"#sparse_tensor.encoding<{{map = ({names(dims)}) -> ({names(levels)}){''.join(widths)}}}>"
        return shaped("tensor", shape, f"{self.element}, {encoding}")

    def dense_type(self, shape: list[int]) -> str:
        return shaped("tensor", shape, self.element)

    def some_type(self, shape: list[int]) -> str:
        return self.sparse_type(shape) if self.chance(0.8) else self.dense_type(shape)

    # Tensors.

    def convert(self, tensor: Value, type: str) -> Value:
        return self.op(f"sparse_tensor.convert {tensor} : {tensor.type} to {type}", type)

    def literal(self, shape: list[int], density: float) -> str:
        if shape:
            return f"[{names([self.literal(shape[1:], density) for _ in range(shape[0])])}]"
        number = self.random.choice([-2, -1, 1, 2, 3]) * self.chance(density)
        return f"{number}.0" if self.element[0] == "f" else str(number)

    def twins(self, shape: list[int], density: float = 0) -> Twins:
        type = self.dense_type(shape)
        literal = self.literal(shape, density or self.random.choice([0.1, 0.3, 0.7]))
        dense = self.op(f"arith.constant dense<{literal}> : {type}", type)
        stored = self.convert(dense, self.some_type(shape))
        if shape and self.chance(0.2):
            stored = self.convert(stored, stored.type.replace(f"<{shape[0]}x", "<?x", 1))
        return Twins(dense, stored, shape)

    def check(self, pair: Twins) -> None:
        """Reads `stored` through a conversion or one element at a time."""
        stored = pair.stored
        if "?" not in stored.type and self.chance(0.7):
            stored = self.convert(stored, pair.dense.type)
        zero, one = self.constant(0), self.constant(1)
        indices = [self.fresh("index") for _ in pair.shape]
        for index, size in zip(indices, pair.shape):
            self.line(f"scf.for {index} = {zero} to {self.constant(size)} step {one} {{")

        x, y = (self.op(f"tensor.extract {t}[{names(indices)}] : {t.type}", self.element) for t in (pair.dense, stored))
        comparison = "arith.cmpf oeq" if self.element[0] == "f" else "arith.cmpi eq"
        self.line(f'cf.assert {self.op(f"{comparison}, {x}, {y} : {x.type}", "i1")}, "seed {self.seed} differs"')
        self.line("}" * len(indices))

    # Kernels.

    def expression(self, leaves: list[Value], loops: int, depth: int) -> Value:
        type = self.element
        if not depth or self.chance(0.15):
            if self.chance(0.9):
                return self.random.choice(leaves)
            if self.chance(0.5) or type[0] == "f":
                return self.constant(self.random.randrange(3), type)
            index = self.op(f"linalg.index {self.random.randrange(loops)} : index", "index")
            return self.op(f"arith.index_cast {index} : index to {type}", type)

        x, y = (self.expression(leaves, loops, depth - 1) for _ in range(2))
        kind = self.random.choice(["add", "sub", "mul", "mul", "max", "select"])
        if kind == "max":
            return self.op(f"arith.{'maximumf' if type[0] == 'f' else 'maxsi'} {x}, {y} : {type}", type)
        if kind == "select":
            comparisons = ["cmpf olt", "cmpf oge"] if type[0] == "f" else ["cmpi slt", "cmpi eq"]
            holds = self.op(f"arith.{self.random.choice(comparisons)}, {x}, {y} : {type}", "i1")
            return self.op(f"arith.select {holds}, {self.random.choice(leaves)}, {y} : {type}", type)
        return self.op(f"{arith(kind, type)} {x}, {y} : {type}", type)

    def subscript(self, sizes: list[int], loop: int) -> tuple[str, int]:
        """With the size of the dimension that it indexes."""
        other, stride = self.random.randrange(len(sizes)), self.random.choice([1, 1, 2])
        if self.chance(0.88):
            return LOOPS[loop], sizes[loop]
        if self.chance(0.2):
            return self.random.choice([("1", 3), (LOOPS[other], sizes[other])])
        return f"{LOOPS[loop]} * {stride} + {LOOPS[other]}", (sizes[loop] - 1) * stride + sizes[other]

    def operands(self, sizes: list[int], written: list[int]) -> list[list[tuple[str, int]]]:
        """The subscripts of each input. Every loop is a subscript by itself somewhere."""
        loops = range(len(sizes))
        chosen = [self.random.sample(loops, self.random.randint(1, len(sizes))) for _ in range(3)]
        inputs = [[self.subscript(sizes, loop) for loop in each] for each in chosen[:self.random.randint(1, 3)]]
        named = {text for subscripts in inputs for text, _ in subscripts}
        missing = [(LOOPS[loop], sizes[loop]) for loop in loops if LOOPS[loop] not in named and loop not in written]
        return inputs + [missing] * bool(missing)

    def body(self, count: int, loops: int, reduces: bool) -> str:
        """It gives the same in any order of a reduction."""
        outer, self.lines = self.lines, []
        *leaves, out = [self.fresh(self.element) for _ in range(count + 1)]
        self.line(f"^bb0({names([f'{value}: {value.type}' for value in [*leaves, out]])}):")
        result = self.expression(leaves + [out] * (not reduces and self.chance(0.4)), loops, self.random.randint(1, 3))
        if reduces or self.chance(0.3):
            update = self.random.choice([arith("add", self.element)] * 4 + [arith("sub", self.element)] +
                                        ["arith.maximumf" if self.element[0] == "f" else "arith.minsi"])
            result = self.op(f"{update} {out}, {result} : {self.element}", self.element)
        self.line(f"linalg.yield {typed([result])}")
        text, self.lines = "\n".join(self.lines), outer
        return text

    def kernel(self) -> Twins:
        sizes = [self.random.choice([1, 2, 3, 4, 6]) for _ in range(self.random.choice([1, 2, 2, 3, 3, 4]))]
        loops = len(sizes)
        written = self.random.sample(range(loops), self.random.choice([loops, self.random.randint(0, loops)]))
        subscripts = self.operands(sizes, written)
        inputs = [self.twins([size for _, size in each]) for each in subscripts]

        shape = [sizes[loop] for loop in written]
        output = self.twins(shape)
        if shape and self.chance(0.5):
            type = self.sparse_type(shape)
            output = Twins(self.twins(shape, density=1e-9).dense, self.op(f"tensor.empty() : {type}", type), shape)

        maps = [affine_map(loops, [text for text, _ in each]) for each in subscripts]
        maps.append(affine_map(loops, [LOOPS[loop] for loop in written]))
        iterators = ['"parallel"' if loop in written else '"reduction"' for loop in range(loops)]
        body = self.body(len(inputs), loops, len(written) < loops)

        def generic(ins: list[Value], out: Value) -> Value:
            return self.op(f"linalg.generic {{indexing_maps = [{names(maps)}], iterator_types = [{names(iterators)}]}} "
                           f"ins({typed(ins)}) outs({typed([out])}) {{\n{body}\n}} -> {out.type}", out.type)

        result = Twins(generic([each.dense for each in inputs], output.dense),
                       generic([each.stored for each in inputs], output.stored), shape)
        if self.chance(0.3):
            self.check(output)  # An update must leave the old tensor as it was.
        return result

    # Moving entries.

    def both(self, pair: Twins, shape: list[int], text: Callable[[Value, str], str]) -> Twins:
        dense, stored = self.dense_type(shape), self.some_type(shape)
        return Twins(self.op(text(pair.dense, dense), dense), self.op(text(pair.stored, stored), stored), shape)

    def move(self, pair: Twins) -> Twins:
        shape = pair.shape
        kind = self.random.choice(["convert", "reshape", "slice", "pad", "concatenate"])
        if kind == "convert":
            return self.both(pair, shape, lambda x, type: f"sparse_tensor.convert {x} : {x.type} to {type}")

        if kind == "reshape":
            count = math.prod(shape)
            rows = self.random.choice([rows for rows in range(1, count + 1) if count % rows == 0])
            sizes = self.op(f"arith.constant dense<[{rows}, {count // rows}]> : tensor<2xindex>", "tensor<2xindex>")
            return self.both(pair, [rows, count // rows],
                             lambda x, type: f"tensor.reshape {x}({sizes}) : ({x.type}, {sizes.type}) -> {type}")

        if kind == "slice":
            offsets = [self.random.randrange(size) for size in shape]
            strides = [self.random.randint(1, 2) for _ in shape]
            part = [self.random.randint(1, (size - offset - 1) // stride + 1)
                    for size, offset, stride in zip(shape, offsets, strides)]
            return self.both(pair, part,
                             lambda x, type: f"tensor.extract_slice {x}{offsets}{part}{strides} : {x.type} to {type}")

        if kind == "pad":
            low, high = ([self.random.randrange(3) for _ in shape] for _ in range(2))
            padding = self.constant(self.chance(0.2) * 1, self.element)
            indices = names([f"{self.fresh('index')}: index" for _ in shape])
            region = f"{{ ^bb0({indices}): tensor.yield {typed([padding])} }}"
            return self.both(pair, [sum(sizes) for sizes in zip(low, shape, high)],
                             lambda x, type: f"tensor.pad {x} low{low} high{high} {region} : {x.type} to {type}")

        along = self.random.randrange(len(shape))
        return self.both(pair, [size * (2 if dim == along else 1) for dim, size in enumerate(shape)],
                         lambda x, type: f"tensor.concat dim({along}) {x}, {x} : ({x.type}, {x.type}) -> {type}")

    def through_function(self, pair: Twins) -> Twins:
        argument = self.fresh(pair.stored.type)
        with self.function([argument], [argument.type]) as name:
            self.line(f"return {typed([argument])}")
        return Twins(pair.dense, self.call(name, [pair.stored], [argument.type])[0], pair.shape)

    def generate(self) -> None:
        self.element = self.random.choice(["i32", "i64", "f64"])
        pair = self.kernel()
        if self.chance(0.2):
            pair = self.through_function(pair)
        self.check(pair)
        if pair.shape and "?" not in pair.stored.type and self.chance(0.4):
            self.check(self.move(pair))
