"""Chains of int8 layers in TOSA, with any windows, padding, zero points and scales."""
import math
from collections.abc import Sequence

from kernels import Tensor, data
from program import Program, Value, names, shaped, types

CHANNELS = [1, 2, 3, 4, 5, 8, 16, 17, 24, 40, 64, 70]
MOST_PRODUCTS = 600_000


def array(numbers: Sequence[int]) -> str:
    return f"array<i64: {names(numbers)}>"


def constant(p: Program, shape: list[int], bits: int, choices: Sequence[int]) -> Value:
    numbers = p.random.choices(choices, k=math.prod(shape))
    digits = b"".join(number.to_bytes(bits // 8, "little", signed=True) for number in numbers).hex()
    type = shaped("tensor", shape, f"i{bits}")
    return p.op(f'"tosa.const"() <{{values = dense<"0x{digits}"> : {type}}}> : () -> {type}', type)


def extents(p: Program, numbers: list[int]) -> Value:
    type = f"!tosa.shape<{len(numbers)}>"
    return p.op(f"tosa.const_shape {{values = dense<{numbers}> : tensor<{len(numbers)}xindex>}} : () -> {type}", type)


def tosa(p: Program, name: str, operands: list[Value], attributes: str, shape: list[int], element: str) -> Tensor:
    """The result's batch is dynamic if the input's is."""
    type = shaped("tensor", ["?" if "?" in operands[0].type else shape[0], *shape[1:]], element)
    text = f"tosa.{name} {names(operands)} {attributes and f'{{{attributes}}}'} : ({types(operands)}) -> {type}"
    return Tensor(p.op(text, type), shape, element)


def byte(p: Program) -> int:
    return p.random.choice([-128, 0, 127, p.random.randrange(-128, 128)])


def weights(p: Program, shape: list[int]) -> tuple[Value, Value]:
    """With their zero point, which may or may not leave them bytes."""
    choices = p.random.choice([range(-128, 128), range(-128, 128), [-128, 127], range(-50, 50)])
    return constant(p, shape, 8, choices), constant(p, [1], 8, [0, 0, 0, 0, 0, 7])


def requantize(p: Program, sums: Tensor, depth: int) -> Tensor:
    """Most scales keep the results in range. With the others, rounding or wrapping decides more of them."""
    count = sums.shape[-1] if p.chance(0.7) else 1
    usual = 38 + int(math.log2(depth) / 2)
    multipliers, shifts = p.random.choice([
        *[(range(1 << 30, 1 << 31), [usual - 1, usual])] * 4, ([1 << 30, (1 << 31) - 1, 0], [usual, usual, 33, 62]),
        (range(1 << 22, 1 << 25), [33]), (range(1 << 18, 1 << 23), range(28, 35))])
    mode = p.random.choice(["DOUBLE_ROUND", "DOUBLE_ROUND", "SINGLE_ROUND"])

    operands = [sums.value, constant(p, [count], 32, multipliers), constant(p, [count], 8, shifts),
                constant(p, [1], 32, [0]), constant(p, [1], 8, [byte(p)])]
    attributes = (f"rounding_mode = {mode}, per_channel = {str(count > 1).lower()}, scale32 = true, "
                  "input_unsigned = false, output_unsigned = false")
    result = tosa(p, "rescale", operands, attributes, sums.shape, "i8")
    if p.chance(0.7):
        return result
    bounds = f"min_val = {p.random.randrange(-128, -20)} : i8, max_val = {p.random.randrange(20, 128)} : i8"
    return tosa(p, "clamp", [result.value], bounds, result.shape, "i8")


def pad(p: Program, image: Tensor, zero_point: int) -> Tensor:
    padding = [0, 0, *p.random.choices([0, 1, 2], k=4), 0, int(p.chance(0.1))]
    shape = [size + padding[2 * dim] + padding[2 * dim + 1] for dim, size in enumerate(image.shape)]
    filler = constant(p, [1], 8, [zero_point if p.chance(0.8) else byte(p)])
    return tosa(p, "pad", [image.value, extents(p, padding), filler], "", shape, "i8")


def convolve(p: Program, image: Tensor) -> Tensor:
    pick, zero_point = p.random.choice, byte(p)
    if p.chance(0.15):
        image = pad(p, image, zero_point)

    kernel, strides, dilations, padding, sizes = [], [], [], [], []
    is_pointwise = p.chance(0.25)
    for size in image.shape[1:3]:
        taps, stride, dilation = (1, 1, 1) if is_pointwise else (pick([1, 2, 3, 3, 5]), pick([1, 1, 1, 2, 3]),
                                                                 pick([1, 1, 1, 2]))
        window = (taps - 1) * dilation + 1
        low, high = (0, 0) if is_pointwise else (pick([0, window // 2, window // 2, window + 1]) for _ in "lh")
        while size + low + high < window or (size + low + high - window) % stride:
            high += 1
        kernel.append(taps)
        strides.append(stride)
        dilations.append(dilation)
        padding += [low, high]
        sizes.append((size + low + high - window) // stride + 1)

    batch, inputs, is_depthwise = image.shape[0], image.shape[3], p.chance(0.4)
    depth = math.prod(kernel) * (1 if is_depthwise else inputs)
    if is_depthwise:
        shape = [*kernel, inputs, pick([1, 8] if inputs == 1 else [1] * 9 + [2])]
        outputs = inputs * shape[3]
    else:
        outputs = pick([1, *(count for count in CHANNELS if count * depth * math.prod(sizes) <= MOST_PRODUCTS)])
        shape = [outputs, *kernel, inputs]

    filters, filters_zero = weights(p, shape)
    bias = constant(p, [outputs if p.chance(0.9) else 1], 32, range(-9999, 9999))
    attributes = f"acc_type = i32, dilation = {array(dilations)}, pad = {array(padding)}, stride = {array(strides)}"
    sums = tosa(p, "depthwise_conv2d" if is_depthwise else "conv2d",
                [image.value, filters, bias, constant(p, [1], 8, [zero_point]), filters_zero], attributes,
                [batch, *sizes, outputs], "i32")
    if p.chance(0.05):
        p.print_digest(sums.value, sums.shape, "i32")
    return requantize(p, sums, depth)


def pool(p: Program, image: Tensor) -> Tensor:
    if p.chance(0.15):
        image = pad(p, image, -128)

    kernel, strides, padding, sizes = [], [], [], []
    for size in image.shape[1:3]:
        taps = p.random.randint(1, min(size, 3))
        low, high = p.random.randrange(taps), p.random.randrange(taps)
        stride = p.random.choice([step for step in (1, 2, 2, 3) if (size + low + high - taps) % step == 0])
        kernel.append(taps)
        strides.append(stride)
        padding += [low, high]
        sizes.append((size + low + high - taps) // stride + 1)

    attributes = f"kernel = {array(kernel)}, pad = {array(padding)}, stride = {array(strides)}"
    return tosa(p, "max_pool2d", [image.value], attributes, [image.shape[0], *sizes, image.shape[3]], "i8")


def multiply(p: Program, image: Tensor) -> Tensor:
    """Each row of the image is one of a matrix."""
    rows, depth, columns = math.prod(image.shape[:2]), math.prod(image.shape[2:]), p.random.choice(CHANNELS[:8])
    matrix = tosa(p, "reshape", [image.value, extents(p, [1, rows, depth])], "", [1, rows, depth], "i8")
    factor, factor_zero = weights(p, [1, depth, columns])
    operands = [matrix.value, factor, constant(p, [1], 8, [byte(p)]), factor_zero]
    return requantize(p, tosa(p, "matmul", operands, "", [1, rows, columns], "i32"), depth)


def print_network(p: Program, is_streamed: bool) -> None:
    """Layers take turns only if there is one image, and their tensors are large."""
    pick = p.random.choice
    if is_streamed:
        shape = [1 if p.chance(0.9) else 2, pick([17, 24, 31]), pick([9, 16]), pick([8, 16, 17])]
    else:
        shape = [pick([1, 1, 2]), pick([1, 2, 5, 8]), pick([1, 3, 7, 15]), pick([*CHANNELS, 130, 150])]
    image = data(p, shape, "i8", False)
    if not is_streamed and p.chance(0.15):
        type = shaped("tensor", ["?", *shape[1:]], "i8")
        image = image._replace(value=p.op(f"tensor.cast {image.value} : {image.value.type} to {type}", type))

    for _ in range(p.random.randint(3, 6) if is_streamed else p.random.randint(1, 2)):
        if p.chance(0.1):
            p.print_digest(image.value, image.shape, "i8")
        image = pool(p, image) if p.chance(0.2) else convolve(p, image)
    p.print_digest(image.value, image.shape, "i8")

    if "?" not in image.value.type and not is_streamed and p.chance(0.3):
        product = multiply(p, image)
        p.print_digest(product.value, product.shape, "i8")
