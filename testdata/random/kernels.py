"""Chains of linalg.generic with random maps and shapes: contractions, windows, reductions and elementwise ops."""
import math
from collections.abc import Callable
from typing import NamedTuple

from program import Program, Value, arith, declared, names, shaped, typed

SIZES = [1, 2, 3, 5, 7, 8, 16, 17, 24, 33, 48, 64, 70, 130, 270]
MOST_POINTS = 400_000


class Tensor(NamedTuple):
    value: Value
    shape: list[int]
    element: str


class Operand(NamedTuple):
    tensor: Tensor
    subscripts: list[str]


def empty(p: Program, shape: list[int], element: str, is_dynamic: bool) -> Tensor:
    written = ["?" if is_dynamic and p.chance(0.6) else size for size in shape]
    sizes = [p.opaque(size) for size, text in zip(shape, written) if text == "?"]
    type = shaped("tensor", written, element)
    return Tensor(p.op(f"tensor.empty({names(sizes)}) : {type}", type), shape, element)


def loops_of(shape: list[int]) -> list[str]:
    return [f"d{i}" for i in range(len(shape))]


def generic(p: Program, loops: list[str], operands: list[Operand], body: Callable[[list[Value]], Value]) -> Tensor:
    """The last operand is the output."""
    output = operands[-1]
    maps = [f"affine_map<({names(loops)}) -> ({names(operand.subscripts)})>" for operand in operands]
    kinds = ['"parallel"' if loop in output.subscripts else '"reduction"' for loop in loops]
    inputs = f"ins({typed([operand.tensor.value for operand in operands[:-1]])})" if operands[:-1] else ""
    result, = p.begin(f"linalg.generic {{indexing_maps = [{names(maps)}], iterator_types = [{names(kinds)}]}} {inputs} "
                      f"outs({typed([output.tensor.value])}) {{", [output.tensor.value.type])
    with p.scope(closing=f"}} -> {result.type}"):
        elements = [p.fresh(operand.tensor.element) for operand in operands]
        p.line(f"^bb0({declared(elements)}):")
        p.line(f"linalg.yield {typed([body(elements)])}")
    return output.tensor._replace(value=result)


def data(p: Program, shape: list[int], element: str, is_dynamic: bool) -> Tensor:
    if 0 < math.prod(shape) <= 3000 and element == "f32" and p.chance(0.3):
        type = shaped("tensor", shape, element)
        digits = "".join(f"{p.random.getrandbits(24):06X}{p.random.choice('3B')}E" for _ in range(math.prod(shape)))
        return Tensor(p.op(f'arith.constant dense<"0x{digits}"> : {type}', type), shape, element)

    def body(_: list[Value]) -> Value:
        position = p.constant(p.random.randrange(1000))
        for dim in range(len(shape)):
            scaled = p.op(f"arith.muli {position}, {p.constant(271)} : index", "index")
            position = p.op(f"arith.addi {scaled}, {p.op(f'linalg.index {dim} : index', 'index')} : index", "index")
        return p.scramble(position, element)

    return generic(p, loops_of(shape), [Operand(empty(p, shape, element, is_dynamic), loops_of(shape))], body)


def operand_over(p: Program, sizes: dict[str, int], loops: list[str], element: str, is_dynamic: bool) -> Operand:
    """Data that the loops index, in any order."""
    loops = p.random.sample(loops, len(loops)) if p.chance(0.4) else loops
    return Operand(data(p, [sizes[loop] for loop in loops], element, is_dynamic), loops)


def apply(p: Program, name: str, x: Value, y: Value) -> Value:
    if name == "max":
        return p.op(f"arith.{'maximumf' if x.type[0] == 'f' else 'maxsi'} {x}, {y} : {x.type}", x.type)
    return p.op(f"{arith(name, x.type)} {x}, {y} : {x.type}", x.type)


def activate(p: Program, x: Value, scale: Value) -> Value:
    """Arithmetic around calls of libm. No C compiler knows `scale`, so none computes a call in its own way."""
    values = [x, apply(p, "mul", x, scale)]
    for _ in range(p.random.randint(4, 12)):
        if p.chance(0.25):
            values.append(p.op(f"math.{p.random.choice(['tanh', 'atan', 'sin'])} {values[-1]} : {x.type}", x.type))
        else:
            values.append(apply(p, p.random.choice(["add", "sub", "max"]), values[-1], p.random.choice(values)))
    return values[-1]


def random_sizes(p: Program, loops: list[str], windows: list[str]) -> dict[str, int]:
    while True:
        sizes = {loop: p.random.choice(SIZES[:4] if loop in windows else SIZES) for loop in loops}
        if not windows and p.chance(0.15):
            sizes[p.random.choice(loops)] = 0
        if math.prod(size or 1 for size in sizes.values()) <= MOST_POINTS:
            return sizes


def starting_sums(p: Program, sizes: dict[str, int], loops: list[str], element: str, is_dynamic: bool) -> Operand:
    if p.chance(0.25):
        return operand_over(p, sizes, loops, element, is_dynamic)
    sums = Operand(empty(p, [sizes[loop] for loop in loops], element, is_dynamic), loops)
    number = p.constant(p.random.randrange(3), element)
    bias = [operand_over(p, sizes, loops[-1:], element, is_dynamic)] if p.chance(0.4) else []
    return sums._replace(tensor=generic(p, loops, [*bias, sums], lambda elements: elements[0] if bias else number))


def reduction(p: Program, element: str, is_dynamic: bool) -> Tensor:
    """Rows move in the first factor, columns in the second, and batches and depths in both."""
    batch, rows, columns, depths = ([f"{kind}{i}" for i in range(p.random.choice(counts))] for kind, counts in (
        ("b", [0, 0, 1]), ("m", [0, 1, 1, 1, 2, 3]), ("n", [0, 1, 1, 1, 2]), ("k", [1, 1, 1, 2])))
    windows = [f"w{i}" for i in range(len(rows))] if p.chance(0.4) else []
    loops = batch + rows + columns + windows + depths
    sizes = random_sizes(p, loops, windows)
    factor = "i8" if element == "i32" and p.chance(0.5) else element
    dims = [(loop, sizes[loop]) for loop in batch + rows + depths]
    for i, (row, window) in enumerate(zip(rows, windows)):
        stride, dilation = p.random.choice([1, 1, 2]), p.random.choice([1, 1, 2])
        size = (sizes[row] - 1) * stride + (sizes[window] - 1) * dilation + 1
        dims[len(batch) + i] = f"{row} * {stride} + {window} * {dilation}", size
    if p.chance(0.4):
        p.random.shuffle(dims)
    inputs = [Operand(data(p, [size for _, size in dims], factor, is_dynamic), [text for text, _ in dims])]
    if columns or windows or p.chance(0.5):
        inputs.append(operand_over(p, sizes, batch + windows + depths + columns, factor, is_dynamic))
    kept = batch + rows + columns
    sums = starting_sums(p, sizes, p.random.sample(kept, len(kept)) if p.chance(0.3) else kept, element, is_dynamic)

    def body(elements: list[Value]) -> Value:
        *factors, total = [value if value.type == element else p.op(f"arith.extsi {value} : i8 to i32", element)
                           for value in elements]
        if p.chance(0.15):
            factors[0] = apply(p, "sub", factors[0], p.constant(2, element))
        term = apply(p, "mul", *factors) if len(factors) == 2 and p.chance(0.9) else factors[0]
        return apply(p, p.random.choice(["add"] * 6 + ["max", "sub"]), total, term)

    return generic(p, p.random.sample(loops, len(loops)) if p.chance(0.5) else loops, [*inputs, sums], body)


def elementwise(p: Program, source: Tensor, earlier: list[Tensor], is_dynamic: bool) -> Tensor:
    loops = loops_of(source.shape)
    sizes = dict(zip(loops, source.shape))
    inputs = [Operand(source, loops)]
    twins = [tensor for tensor in earlier if tensor.shape == source.shape]
    if p.chance(0.3):
        inputs.append(Operand(p.random.choice(twins), loops))
    elif p.chance(0.7):
        inputs.append(operand_over(p, sizes, [loop for loop in loops if p.chance(0.6)], source.element, is_dynamic))
    elif loops:
        # The first element along a dimension, which an empty tensor lacks.
        dim = p.random.randrange(len(loops))
        if source.shape[dim] or "?" in source.value.type.split("x")[dim]:
            inputs.append(Operand(source, [*loops[:dim], "0", *loops[dim + 1:]]))
    order = p.random.sample(loops, len(loops)) if p.chance(0.3) else loops
    is_in_place = order == loops and p.chance(0.3)
    output = p.random.choice(twins) if is_in_place else empty(p, [sizes[i] for i in order], source.element, is_dynamic)

    is_activated = source.element[0] == "f" and p.chance(0.3)
    scale = p.scramble(p.opaque(1), source.element) if is_activated else None

    def body(elements: list[Value]) -> Value:
        value = activate(p, elements[0], scale) if scale else elements[0]
        for element in elements[1:len(inputs) + (is_in_place and p.chance(0.5))]:
            value = apply(p, p.random.choice(["add", "sub", "mul", "max"]), value, element)
        return value

    return generic(p, loops, [*inputs, Operand(output, order)], body)


def regroup(p: Program, source: Tensor) -> Tensor:
    """Flattens a tensor of static shape, and expands it to its dimensions in another order, and one more of size 1."""
    if "?" in source.value.type or len(source.shape) < 2 or 0 in source.shape:
        return source
    shape = p.random.sample(source.shape, len(source.shape)) if p.chance(0.5) else list(source.shape)
    shape.insert(p.random.randrange(len(shape) + 1), 1)
    flat, type = shaped("tensor", [math.prod(shape)], source.element), shaped("tensor", shape, source.element)
    row = p.op(f"tensor.collapse_shape {source.value} [{list(range(len(source.shape)))}] : {source.value.type} "
               f"into {flat}", flat)
    result = p.op(f"tensor.expand_shape {row} [{list(range(len(shape)))}] output_shape {shape} : {flat} "
                  f"into {type}", type)
    return Tensor(result, shape, source.element)


def reduce_again(p: Program, source: Tensor, is_dynamic: bool) -> Tensor:
    loops = loops_of(source.shape)
    kept = [loop for loop in loops if p.chance(0.6)]
    sums = starting_sums(p, dict(zip(loops, source.shape)), kept, source.element, is_dynamic)
    name = p.random.choice(["add", "max"])
    return generic(p, loops, [Operand(source, loops), sums], lambda elements: apply(p, name, *elements))


def build(p: Program) -> None:
    element, is_dynamic = p.random.choice(["f32", "f32", "f64", "i32"]), p.chance(0.3)
    tensors = [reduction(p, element, is_dynamic)]
    for _ in range(p.random.randrange(5)):
        last = tensors[-1]
        tensors.append(regroup(p, last) if p.chance(0.2) else reduce_again(p, last, is_dynamic) if p.chance(0.2)
                       else elementwise(p, last, tensors, is_dynamic))
    if p.chance(0.2):
        # Printing the source too keeps it from being fused into the transpose.
        source = data(p, [p.random.choice(SIZES[5:-1]) for _ in "ij"], element, is_dynamic)
        turned = Operand(empty(p, source.shape[::-1], element, is_dynamic), ["j", "i"])
        p.print_digest(source.value, source.shape, element)
        result = generic(p, ["i", "j"], [Operand(source, ["i", "j"]), turned], lambda elements: elements[0])
        p.print_digest(result.value, result.shape, element)
    for tensor in tensors:
        if tensor is tensors[-1] or p.chance(0.2):
            p.print_digest(tensor.value, tensor.shape, element)


class Kernels(Program):
    def generate(self) -> None:
        build(self)
