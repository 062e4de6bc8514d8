"""Random arithmetic on scalars, and on vectors of them, with every operand that would be undefined ruled out."""
from program import Program, Value

INTEGER_OPS = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"]
UNSIGNED_DIVISIONS = ["divui", "remui", "ceildivui"]
SIGNED_DIVISIONS = ["divsi", "remsi", "ceildivsi", "floordivsi"]
SHIFTS = ["shli", "shrsi", "shrui"]
BIT_COUNTS = ["math.ctlz", "math.cttz", "math.ctpop", "math.absi"]
INTEGER_TESTS = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_TESTS = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno"]


def element_of(type: str) -> str:
    return type.rstrip(">").split("x")[-1] if type.startswith("vector") else type


def with_element(type: str, element: str) -> str:
    return type[:type.rindex("x") + 1] + element + ">" if type.startswith("vector") else element


def width_of(type: str) -> int:
    return int(element_of(type).lstrip("ibf"))


def is_float(type: str) -> bool:
    return "f" in element_of(type)


def splat(p: Program, number: object, type: str) -> Value:
    """It stays out of the scope, since it would crowd out the values worth picking."""
    p.op(f"arith.constant {f'dense<{number}>' if type.startswith('vector') else number} : {type}", type)
    return p.scopes[-1].pop()


def literal(p: Program, type: str) -> str:
    if is_float(type):
        return p.random.choice(["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", f"{p.random.uniform(-300, 300):.6f}"])
    width = width_of(type)
    edges = [0, 1, 2, -1, 1 << (width - 1), (1 << (width - 1)) - 1, 1 << p.random.randrange(width)]
    return str((p.random.choice(edges) if p.chance(0.6) else p.random.getrandbits(width)) % (1 << width))


def binary(p: Program, name: str, x: Value, y: Value) -> Value:
    return p.op(f"arith.{name} {x}, {y} : {x.type}", x.type)


def convert(p: Program, name: str, x: Value, type: str) -> Value:
    return p.op(f"arith.{name} {x} : {x.type} to {type}", type)


def compare(p: Program, test: str, x: Value, y: Value) -> Value:
    return p.op(f"arith.cmp{'f' if is_float(x.type) else 'i'} {test}, {x}, {y} : {x.type}", with_element(x.type, "i1"))


def select(p: Program, condition: Value, x: Value, y: Value) -> Value:
    types = f"{condition.type}, {x.type}" if condition.type != "i1" else x.type
    return p.op(f"arith.select {condition}, {x}, {y} : {types}", x.type)


def without_nans(p: Program, x: Value) -> Value:
    """The IR does not say which NaN an op gives."""
    return select(p, compare(p, "ord", x, x), x, splat(p, "3.0", x.type))


def integer_op(p: Program, x: Value, y: Value) -> Value:
    width, one = width_of(x.type), splat(p, 1, x.type)
    name = p.random.choice(INTEGER_OPS + (UNSIGNED_DIVISIONS + SIGNED_DIVISIONS + SHIFTS + BIT_COUNTS) * (width > 2))
    if name in BIT_COUNTS and p.suits_mlir and x.type.count("x") > 1:
        return x
    if name == "floordivsi" and p.suits_mlir and width > 64:
        return x
    if name in BIT_COUNTS:
        return p.op(f"{name} {x} : {x.type}", x.type)
    if name in SHIFTS:
        y = binary(p, "remui", y, splat(p, width, x.type))
    elif name in SIGNED_DIVISIONS:
        y = select(p, compare(p, "ule", binary(p, "addi", y, one), one), one, y)
    elif name in UNSIGNED_DIVISIONS:
        y = binary(p, "maxui", y, one)
    return binary(p, name, x, y)


def float_op(p: Program, x: Value, y: Value) -> Value:
    if p.chance(0.25):
        name = p.random.choice(["arith.negf", "math.absf", "math.floor", "math.ceil", "math.trunc", "math.sqrt"])
        return p.op(f"{name} {x} : {x.type}", x.type)
    return binary(p, p.random.choice(["addf", "subf", "mulf", "divf", "maximumf", "minimumf"]), x, y)


def cast(p: Program, x: Value, element: str) -> Value:
    """Narrow floats go through f32 and small integers, so that no toolchain rounds twice."""
    type, single = with_element(x.type, element), with_element(x.type, "f32")
    if x.type == type:
        return x
    if is_float(x.type) and x.type != single:
        return cast(p, convert(p, "truncf" if width_of(x.type) > 32 else "extf", x, single), element)
    if is_float(x.type) and is_float(type):
        return convert(p, "extf" if width_of(type) > 32 else "truncf", x, type)
    if is_float(x.type):
        low = binary(p, "maximumf", without_nans(p, x), splat(p, "-1.0e9", x.type))
        clamped = binary(p, "minimumf", low, splat(p, "1.0e9", x.type))
        return cast(p, convert(p, "fptosi", clamped, with_element(x.type, "i32")), element)
    if is_float(type):
        source = x if width_of(x.type) <= 64 else cast(p, x, "i64")
        wide = with_element(x.type, "f64" if element == "f64" else "f32")
        return cast(p, convert(p, p.random.choice(["sitofp", "uitofp"]), source, wide), element)
    return convert(p, "trunci" if width_of(type) < width_of(x.type) else p.random.choice(["extsi", "extui"]), x, type)


def print_bits(p: Program, x: Value) -> None:
    if is_float(x.type):
        x = convert(p, "bitcast", without_nans(p, x), with_element(x.type, f"i{width_of(x.type)}"))
    for shift in range(0, width_of(x.type), 64):
        part = cast(p, binary(p, "shrui", x, splat(p, shift, x.type)) if shift else x, "i64")
        p.line(f"vector.print {part} : {part.type}")
