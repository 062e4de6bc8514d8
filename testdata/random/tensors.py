"""Programs that update, slice and hand around a few tensors, so that their buffers conflict in every way."""
from control import CONTROL_FLOW, FlowingProgram, condition, hand_on, position, renamed
from program import Program, Value, declared, names, typed, types

WHOLE, TILE = "tensor<8x8xi32>", "tensor<4x4xi32>"
SIDES = {WHOLE: 8, TILE: 4}
SAME, SWAPPED = "affine_map<(i, j) -> (i, j)>", "affine_map<(i, j) -> (j, i)>"


def destination(p: Program, type: str) -> Value:
    """A tensor that is about to be overwritten. A new one is never picked, since its contents are undefined."""
    if p.chance(0.6):
        return p.pick(type)
    p.op(f"tensor.empty() : {type}", type)
    return p.scopes[-1].pop()


def make(p: Program, type: str) -> None:
    side = SIDES[type]
    rows = [[p.random.randrange(100) for _ in range(side)] for _ in range(side)]
    p.op(f"arith.constant dense<{rows if p.chance(0.7) else rows[0][0]}> : {type}", type)


def fill(p: Program, type: str) -> None:
    number = p.constant(p.random.randrange(100), "i32")
    p.op(f"linalg.fill ins({number} : i32) outs({destination(p, type)} : {type}) -> {type}", type)


def insert(p: Program, type: str) -> None:
    at = [position(p, SIDES[type]) for _ in range(2)]
    old = p.op(f"tensor.extract {p.pick(type)}[{names(at[::-1])}] : {type}", "i32")
    new = p.op(f"arith.addi {old}, {p.constant(p.random.randrange(100), 'i32')} : i32", "i32")
    p.op(f"tensor.insert {new} into {p.pick(type)}[{names(at)}] : {type}", type)


def combine(p: Program, type: str) -> None:
    reads_output = p.chance(0.4)
    inputs = [p.pick(type) for _ in range(p.random.randint(1, 2))]
    output = p.pick(type) if reads_output else destination(p, type)
    maps = [p.random.choice([SAME, SAME, SWAPPED]) for _ in [*inputs, output]]
    elements = [p.fresh("i32") for _ in maps]
    result, = p.begin(f'linalg.generic {{indexing_maps = [{names(maps)}], iterator_types = ["parallel", "parallel"]}} '
                      f"ins({typed(inputs)}) outs({typed([output])}) {{", [type])
    with p.scope(closing=f"}} -> {type}"):
        p.line(f"^bb0({declared(elements)}):")
        value = elements[0]
        for element in elements[1:len(inputs) + reads_output]:
            tripled = p.op(f"arith.muli {value}, {p.constant(3, 'i32')} : i32", "i32")
            value = p.op(f"arith.subi {tripled}, {element} : i32", "i32")
        p.line(f"linalg.yield {value} : i32")
    p.scopes[-1].append(result)


def multiply(p: Program, type: str) -> None:
    p.op(f"linalg.matmul ins({typed([p.pick(type), p.pick(type)])}) outs({typed([p.pick(type)])}) -> {type}", type)


def reshape(p: Program, type: str) -> None:
    side = SIDES[type]
    flat = f"tensor<{side * side}xi32>"
    if p.chance(0.3):
        other = p.random.choice(["tensor<?x?xi32>", "tensor<*xi32>"])
        p.op(f"tensor.cast {p.op(f'tensor.cast {p.pick(type)} : {type} to {other}', other)} : {other} to {type}", type)
        return
    row = p.op(f"tensor.collapse_shape {p.pick(type)} [[0, 1]] : {type} into {flat}", flat)
    if p.chance(0.7):
        row = p.op(f"tensor.insert {p.constant(7, 'i32')} into {row}[{position(p, side * side)}] : {flat}", flat)
    p.op(f"tensor.expand_shape {row} [[0, 1]] output_shape [{side}, {side}] : {flat} into {type}", type)


def select(p: Program, type: str) -> None:
    p.op(f"arith.select {condition(p)}, {p.pick(type)}, {p.pick(type)} : {type}", type)


def observe(p: Program, type: str) -> None:
    p.print_digest(p.pick(type), [SIDES[type]] * 2, "i32")


def any_slice(p: Program) -> str:
    step = p.random.choice([1, 1, 2])
    offsets = [position(p, 2) if p.chance(0.3) else p.random.choice([0, 1] if step == 2 else [0, 2, 4]) for _ in "ij"]
    return f"[{names(offsets)}] [4, 4] [{step}, {step}]"


def extract_slice(p: Program, _: str) -> None:
    p.op(f"tensor.extract_slice {p.pick(WHOLE)}{any_slice(p)} : {WHOLE} to {TILE}", TILE)


def insert_slice(p: Program, _: str) -> None:
    p.op(f"tensor.insert_slice {p.pick(TILE)} into {p.pick(WHOLE)}{any_slice(p)} : {TILE} into {WHOLE}", WHOLE)


def pad(p: Program, _: str) -> None:
    low, number = p.random.randrange(5), p.constant(9, "i32")
    p.op(f"tensor.pad {p.pick(TILE)} low[{low}, 1] high[{4 - low}, 3] {{ ^bb0(%i: index, %j: index): "
         f"tensor.yield {number} : i32 }} : {TILE} to {WHOLE}", WHOLE)


def concatenate(p: Program, _: str) -> None:
    half = "tensor<4x8xi32>"
    rows = [p.op(f"tensor.concat dim(1) {p.pick(TILE)}, {p.pick(TILE)} : ({TILE}, {TILE}) -> {half}", half)
            for _ in range(2)]
    p.op(f"tensor.concat dim(0) {names(rows)} : ({types(rows)}) -> {WHOLE}", WHOLE)


def transfer(p: Program, type: str) -> None:
    source, vector = p.pick(p.random.choice([WHOLE, TILE])), p.random.choice(["vector<4x4xi32>", "vector<8x8xi32>"])
    start, end = ([p.constant(0) if p.chance(0.7) else position(p, 3) for _ in "ij"] for _ in range(2))
    lanes = p.op(f"vector.transfer_read {source}[{names(start)}], {p.constant(5, 'i32')} : {source.type}, {vector}",
                 vector)
    p.op(f"vector.transfer_write {lanes}, {p.pick(type)}[{names(end)}] : {vector}, {type}", type)


def materialize(p: Program, type: str) -> None:
    p.op(f"bufferization.materialize_in_destination {p.pick(type)} in {destination(p, type)} : "
         f"({type}, {type}) -> {type}", type)


def through_buffer(p: Program, type: str) -> None:
    memref = type.replace("tensor", "memref")
    memref = p.random.choice([memref, memref.replace(">", ", strided<[?, ?], offset: ?>>")])
    is_written = p.chance(0.5)
    buffer = p.op(f"bufferization.to_buffer {p.pick(type)} {'' if is_written else 'read_only'} : {type} to {memref}",
                  memref)
    if is_written:
        p.line(f"memref.store {p.constant(8, 'i32')}, {buffer}[{position(p, 4)}, {position(p, 4)}] : {memref}")
    writable = "writable" if is_written and p.chance(0.5) else ""
    p.op(f"bufferization.to_tensor {buffer} restrict {writable} : {memref} to {type}", type)


def switch(p: FlowingProgram, depth: int) -> None:
    like = p.any_values() if p.chance(0.7) else []
    arrow = f"-> {types(like)}" if like else ""
    results = p.begin(f"scf.index_switch {position(p, 3)} {arrow} case 0 {{", [value.type for value in like])
    for closing in ("} case 2 {", "} default {", "}"):
        with p.scope(closing=closing):
            p.line(f"scf.yield {typed(hand_on(p, depth, like))}")
    p.scopes[-1] += results


def region_of_blocks(p: FlowingProgram, depth: int) -> None:
    like = p.any_values()
    passed = renamed(p, like)
    results = p.begin(f"scf.execute_region -> ({types(like)}) {{", [value.type for value in like])
    with p.scope():
        values = typed(hand_on(p, depth, like))
        p.line(f"cf.cond_br {condition(p)}, ^left({values}), ^right")
        for label, arguments in (("^left", passed), ("^right", passed[:0])):
            with p.scope(arguments, closing=""):
                p.line(f"{label}({declared(arguments)}):")
                p.line(f"scf.yield {typed(hand_on(p, depth, like))}")
    p.scopes[-1] += results


def update_tile(p: FlowingProgram, depth: int) -> None:
    whole, where = p.pick(WHOLE), any_slice(p)
    p.op(f"tensor.extract_slice {whole}{where} : {WHOLE} to {TILE}", TILE)
    p.statements(depth)
    p.random.choice([fill, insert, combine, multiply])(p, TILE)
    p.op(f"tensor.insert_slice {p.pick(TILE)} into {whole}{where} : {TILE} into {WHOLE}", WHOLE)


def parallel_tiles(p: FlowingProgram, depth: int) -> None:
    row, column, shared = p.fresh("index"), p.fresh("index"), p.fresh(WHOLE)
    where, initial = f"[{row}, {column}] [4, 4] [1, 1]", p.pick(WHOLE)
    results = p.begin(f"scf.forall ({row}, {column}) = (0, 0) to (8, 8) step (4, 4) "
                      f"shared_outs({shared} = {initial}) -> ({WHOLE}) {{", [WHOLE])
    with p.scope([row, column]):
        p.op(f"tensor.extract_slice {p.random.choice([shared, shared, initial])}{where} : {WHOLE} to {TILE}", TILE)
        for _ in range(p.random.randrange(3)):
            p.random.choice([fill, insert, combine, multiply])(p, TILE)
        p.line(f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {p.pick(TILE)} into {shared}{where} : "
               f"{TILE} into {WHOLE} }}")
    p.scopes[-1] += results


class Tensors(FlowingProgram):
    always_passed = ["index", TILE, WHOLE]

    def any_value(self) -> Value:
        return self.pick(self.random.choice([WHOLE, WHOLE, TILE]))

    def statements(self, depth: int) -> None:
        simple = [make, fill, insert, insert, insert, combine, combine, multiply, reshape, select, observe,
                  extract_slice, insert_slice, pad, concatenate, transfer]
        nesting = [*CONTROL_FLOW, update_tile, parallel_tiles]
        if not self.suits_mlir:
            simple += [materialize, through_buffer]
            nesting += [switch, region_of_blocks]
        for _ in range(self.random.randrange(4)):
            if depth and self.chance(0.4):
                self.random.choice(nesting)(self, depth - 1)
            else:
                self.random.choice(simple)(self, self.random.choice([WHOLE, WHOLE, TILE]))

    def generate(self) -> None:
        self.opaque(self.random.randrange(100))
        for type in (TILE, WHOLE, WHOLE):
            make(self, type)
            if self.chance(0.7):
                insert(self, type)
        for _ in range(4):
            self.statements(3)
        for type in (TILE, WHOLE, WHOLE):
            observe(self, type)
