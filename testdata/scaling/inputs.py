"""The inputs of scripts/scaling: programs that are long in one way, and programs that pass one limit."""

from typing import Callable, Iterator, NamedTuple

Lines = Iterator[str]


class Value(NamedTuple):
    """What a long program passes around."""

    type: str
    update: str  # An op that makes a new value of {0} and the i32 %k, at the index %i.
    element: str  # An op that makes an i32 of {0}.


VALUES = [
    Value("i32", "arith.muli {0}, %k : i32", "arith.addi {0}, %k : i32"),
    Value("tensor<4xi32>", "tensor.insert %k into {0}[%i] : tensor<4xi32>", "tensor.extract {0}[%i] : tensor<4xi32>"),
]


def head(name: str, v: Value, visibility: str = "") -> str:
    return f"func.func {visibility} @{name}(%v0: {v.type}, %k: i32, %i: index, %c: i1) -> {v.type} {{"


def call(name: str, argument: str, v: Value) -> str:
    return f"func.call @{name}({argument}, %k, %i, %c) : ({v.type}, i32, index, i1) -> {v.type}"


def listed(pattern: str, count: int) -> str:
    return ", ".join(pattern.format(n) for n in range(count))


def chain_of_uses(count: int, v: Value) -> Lines:
    yield head("f", v)
    for n in range(count):
        yield f"%v{n + 1} = " + v.update.format(f"%v{n}")
    yield f"return %v{count} : {v.type} }}"


def versions_of_one_value(count: int, v: Value) -> Lines:
    yield f"{head('f', v)} %v1 = {v.update.format('%v0')}"
    for n in range(count):
        yield f"%w{n} = {v.update.format('%v1')} %e{n} = {v.element.format(f'%w{n}')} vector.print %e{n} : i32"
    yield f"return %v1 : {v.type} }}"


def chain_of_arithmetic(count: int, v: Value) -> Lines:
    yield head("f", v)
    for n in range(count):
        yield f"%v{n + 1} = arith.muli %v{n}, %v0 : {v.type}"
    yield f"return %v{count} : {v.type} }}"


def chain_of_calls(count: int, v: Value) -> Lines:
    for n in range(count):
        yield head(f"f{n}", v, "private" if n else "")
        yield "%v1 = " + v.update.format("%v0")
        yield f"%v2 = {call(f'f{n + 1}', '%v1', v)} return %v2 : {v.type} }}"
    yield f"{head(f'f{count}', v, 'private')} return %v0 : {v.type} }}"


def calls_that_double(count: int, v: Value) -> Lines:
    for n in range(count):
        yield head(f"f{n}", v, "private" if n else "")
        yield f"%v1 = {call(f'f{n + 1}', '%v0', v)} %v2 = {call(f'f{n + 1}', '%v1', v)} return %v2 : {v.type} }}"
    yield f"{head(f'f{count}', v, 'private')} %v1 = {v.update.format('%v0')} return %v1 : {v.type} }}"


def chain_of_blocks(count: int, v: Value) -> Lines:
    yield f"{head('f', v)} cf.br ^b0(%v0 : {v.type})"
    for n in range(count):
        yield f"^b{n}(%a{n}: {v.type}): %w{n} = {v.update.format(f'%a{n}')} cf.br ^b{n + 1}(%w{n} : {v.type})"
    yield f"^b{count}(%r: {v.type}): return %r : {v.type} }}"


def blocks_that_skip(count: int, v: Value) -> Lines:
    yield f"{head('f', v)} cf.br ^b0(%v0 : {v.type})"
    for n in range(count):
        yield f"^b{n}(%a{n}: {v.type}): %w{n} = {v.update.format(f'%a{n}')}"
        yield f"cf.cond_br %c, ^b{n + 1}(%w{n} : {v.type}), ^b{min(n + 2, count)}(%a{n} : {v.type})"
    yield f"^b{count}(%r: {v.type}): return %r : {v.type} }}"


def blocks_that_loop_back(count: int, v: Value) -> Lines:
    yield f"{head('f', v)} cf.br ^b0(%v0 : {v.type})"
    for n in range(count):
        yield f"^b{n}(%a{n}: {v.type}): %w{n} = {v.update.format(f'%a{n}')}"
        yield f"cf.cond_br %c, ^b{n + 1}(%w{n} : {v.type}), ^b{n // 2}(%a{n} : {v.type})"
    yield f"^b{count}(%r: {v.type}): return %r : {v.type} }}"


def targets_of_a_switch(count: int, v: Value) -> Lines:
    """Each target has an argument that it ignores."""
    yield f"{head('f', v)} cf.switch %k : i32, [default: ^end(%v0 : {v.type}),"
    yield listed(f"{{0}}: ^b{{0}}(%v0, %v0 : {v.type}, {v.type})", count) + "]"
    for n in range(count):
        yield f"^b{n}(%a{n}: {v.type}, %unused{n}: {v.type}): %w{n} = {v.update.format(f'%a{n}')}"
        yield f"cf.br ^end(%w{n} : {v.type})"
    yield f"^end(%r: {v.type}): return %r : {v.type} }}"


def cases_of_a_switch(count: int, v: Value) -> Lines:
    yield f"{head('f', v)} %r = scf.index_switch %i -> {v.type}"
    for n in range(count):
        yield f"case {n} {{ %w = {v.update.format('%v0')} scf.yield %w : {v.type} }}"
    yield f"default {{ scf.yield %v0 : {v.type} }} return %r : {v.type} }}"


def chain_of_loops(count: int, v: Value) -> Lines:
    yield f"{head('f', v)} %0 = arith.constant 0 : index %1 = arith.constant 1 : index"
    for n in range(count):
        yield f"%v{n + 1} = scf.for %j = %0 to %i step %1 iter_args(%a = %v{n}) -> {v.type} {{"
        yield f"%w = {v.update.format('%a')} scf.yield %w : {v.type} }}"
    yield f"return %v{count} : {v.type} }}"


def arguments_of_a_call(count: int, v: Value) -> Lines:
    types, parameters = listed(v.type, count), listed(f"%a{{}}: {v.type}", count)
    yield f"func.func private @g({parameters}, %k: i32, %i: index) -> ({types}) {{"
    for n in range(count):
        yield f"%w{n} = {v.update.format(f'%a{n}')}"
    yield f"return {listed('%w{}', count)} : {types} }}"
    yield f"func.func @f({parameters}, %k: i32, %i: index) -> ({types}) {{"
    for result, operands in ("%r", "%a{}"), ("%s", "%r#{}"):
        yield f"{result}:{count} = call @g({listed(operands, count)}, %k, %i) : ({types}, i32, index) -> ({types})"
    yield f"return {listed('%s#{}', count)} : {types} }}"


def arguments_of_a_loop(count: int, v: Value) -> Lines:
    """Each trip passes every value on to the next position."""
    types = listed(v.type, count)
    yield f"{head('f', v)} %0 = arith.constant 0 : index %1 = arith.constant 1 : index"
    yield f"%r:{count} = scf.for %j = %0 to %i step %1 iter_args({listed('%a{} = %v0', count)}) -> ({types}) {{"
    yield f"%w = {v.update.format(f'%a{count - 1}')} scf.yield %w, {listed('%a{}', count - 1)} : {types} }}"
    yield f"return %r#0 : {v.type} }}"


def values_live_across_blocks(count: int, v: Value) -> Lines:
    yield head("f", v)
    for n in range(count):
        yield f"%v{n + 1} = " + v.update.format(f"%v{n}")
    yield "cf.br ^b0(%k : i32)"
    for n in range(count):
        yield f"^b{n}(%a{n}: i32): %e{n} = {v.element.format(f'%v{n}')} %s{n} = arith.addi %a{n}, %e{n} : i32"
        yield f"cf.cond_br %c, ^b{n + 1}(%s{n} : i32), ^b{n}(%s{n} : i32)"
    yield f"^b{count}(%r: i32): %w = {v.update.format('%v0').replace('%k', '%r')} return %w : {v.type} }}"


LONG: list[tuple[Callable[[int, Value], Lines], int, list[Value]]] = [
    (chain_of_uses, 100_000, VALUES),
    (chain_of_arithmetic, 100_000, VALUES),
    (chain_of_calls, 100_000, VALUES),
    (calls_that_double, 10_000, VALUES),
    (chain_of_blocks, 100_000, VALUES),
    (blocks_that_skip, 100_000, VALUES),
    (blocks_that_loop_back, 100_000, VALUES),
    (targets_of_a_switch, 100_000, VALUES),
    (cases_of_a_switch, 100_000, VALUES),
    (versions_of_one_value, 20_000, VALUES),
    (chain_of_loops, 20_000, VALUES),
    (arguments_of_a_call, 10_000, VALUES),
    (arguments_of_a_loop, 10_000, VALUES),
    (values_live_across_blocks, 10_000, VALUES[:1]),  # With tensors it is quadratic, as docs/limits.md says.
]


def nested(opening: str, core: str, closing: str) -> str:
    return opening * 100_000 + core + closing * 100_000


def identity(type_: str) -> str:
    return f"func.func @f(%a: {type_}) -> {type_} {{ return %a : {type_} }}"


def doubling(sigil: str, first: str, pair: str, count: int = 60) -> str:
    """Aliases, of which the last is called `last`, that each hold the one before twice."""
    lines = [f"{sigil}a{n + 1} = {pair.format(f'{sigil}a{n}')}" for n in range(count)]
    return "\n".join([f"{sigil}a0 = {first}", *lines, f"{sigil}last = {sigil}a{count}\n"])


PAST_LIMITS: dict[str, Callable[[], str]] = {
    "nested regions": lambda: nested("module {", "", "}"),
    "nested types": lambda: identity(nested("tuple<", "i1", ">")),
    "nested llvm types": lambda: identity("!llvm." + nested("array<1 x ", "i1", ">")),
    "nested attributes": lambda: f"module attributes {{a.b = {nested('[', '', ']')}}} {{}}",
    "nested elements": lambda: f"%0 = arith.constant dense<{nested('[', '1', ']')}> : tensor<1xi8>",
    "nested locations": lambda: f"module {{}} loc({nested('fused[', 'unknown', ']')})",
    "nested affine terms": lambda: f"#m = affine_map<(d) -> ({nested('(', 'd', ')')})>",
    "chained affine terms": lambda: f"#m = affine_map<(d) -> ({nested('', 'd', ' floordiv 2 + d')})>",
    "type aliases": lambda: doubling("!", "i8", "tuple<{0}, {0}>") + identity("!last"),
    "parts of a value": lambda: doubling("!", "i8", "tuple<{0}, {0}>", 20) + identity("!last"),
    "parts of an llvm value": lambda: identity("!llvm.array<1000000000 x i8>"),
    "attribute aliases": lambda: doubling("#", "1", "[{0}, {0}]") + "module attributes {a.b = #last} {}",
    "aliases in unknown types": lambda: doubling("!", "i8", "!a.b<{0}, {0}>") + identity("!last"),
    "integer width": lambda: identity("i16777215"),
    "digits": lambda: f"%0 = arith.constant {'9' * 1_000_000} : i16777215",
    "rank": lambda: identity(f"memref<{'1x' * 100_000}f32>"),
    "vector size": lambda: identity("vector<1000000000xf32>"),
    "global size": lambda: "memref.global @g : memref<100000000000xf32> = dense<1.0>",
    "sparse constant size": lambda: """func.func @f() -> tensor<100000000000xf32> {
        %0 = arith.constant sparse<[[5]], [1.0]> : tensor<100000000000xf32> return %0 : tensor<100000000000xf32> }""",
}
