"""Kernels and loops on memrefs, among the ops that they must not cross: pointers, calls and assertions that fail."""
from program import Program, Value, address_of, declared, names, shaped, typed

SIDE = 12
CELLS = shaped("memref", [SIDE, SIDE], "i32")
FAR_AWAY = 1 << 28  # An index whose element is in no page of the process.


def touch(p: Program, memref: Value) -> None:
    """Reads or writes the first element in a way that is easy to overlook."""
    way, zero = p.random.randrange(5), p.constant(0)
    if way == 0:
        p.line(f"vector.print {p.op(f'llvm.load {address_of(p, memref)} : !llvm.ptr -> i32', 'i32')} : i32")
    elif way == 1:
        p.line(f"llvm.store {p.constant(p.random.randrange(100), 'i32')}, {address_of(p, memref)} : i32, !llvm.ptr")
    elif way == 2:
        old = p.op(f"memref.atomic_rmw addi {p.constant(3, 'i32')}, {memref}[{zero}, {zero}] : (i32, {CELLS}) -> i32",
                   "i32")
        p.line(f"vector.print {old} : i32")
    elif way == 3:
        lanes = p.op(f"vector.load {memref}[{zero}, {zero}] : {CELLS}, vector<4xi32>", "vector<4xi32>")
        p.line(f"vector.store {lanes}, {p.pick(CELLS)}[{p.constant(1)}, {zero}] : {CELLS}, {lanes.type}")
    else:
        same, elements = "affine_map<(i, j) -> (i, j)>", [p.fresh("i32")]
        p.line(f'linalg.generic {{indexing_maps = [{same}], iterator_types = ["parallel", "parallel"]}} '
               f"outs({typed([p.op(f'memref.alloca() : {CELLS}', CELLS)])}) {{")
        p.scopes[-1].pop()
        with p.scope():
            p.line(f"^bb0({declared(elements)}):")
            p.line(f"memref.store {p.constant(9, 'i32')}, {memref}[{zero}, {zero}] : {CELLS}")
            p.line(f"linalg.yield {p.constant(1, 'i32')} : i32")


def layer(p: Program, matrices: list[Value]) -> None:
    """A fill, a product and an addition, which would make one kernel."""
    sums, *inputs = p.random.sample(matrices, 3)
    for text in (f"linalg.fill ins({p.constant(p.random.randrange(3), 'i32')} : i32)",
                 f"linalg.matmul ins({typed(inputs)})", f"linalg.add ins({typed([sums, inputs[0]])})"):
        p.line(f"{text} outs({typed([sums])})")
        if p.chance(0.4):
            touch(p, p.random.choice([sums, *inputs]))


def guarded_loop(p: Program) -> None:
    """Updates one element on each trip, until an assertion stops it."""
    with p.function([], []) as name:
        cells = p.op(f"memref.get_global @cells : {CELLS}", CELLS)
        row = p.opaque(FAR_AWAY if p.chance(0.3) else p.random.randrange(SIDE))
        element, trip = f"{cells}[{row}, {p.constant(p.random.randrange(SIDE))}] : {CELLS}", p.fresh("index")
        end, last = (p.opaque(n) if p.chance(0.5) else p.constant(n) for n in p.random.choices(range(6), k=2))
        p.line(f"scf.for {trip} = {p.constant(0)} to {end} step {p.constant(1)} {{")
        with p.scope():
            is_inside = p.op(f"arith.cmpi ult, {row}, {p.constant(SIDE)} : index", "i1")
            p.line(f'cf.assert {is_inside}, "outside"')
            old = p.op(f"memref.load {element}", "i32")
            p.line(f"memref.store {p.op(f'arith.addi {old}, {p.scramble(trip, old.type)} : i32', 'i32')}, {element}")
            if p.chance(0.5):
                p.line(f"cf.assert {p.op(f'arith.cmpi ne, {trip}, {last} : index', 'i1')}, \"last trip\"")
        p.line("return")
    p.call("@attempt", [p.op(f"func.constant {name} : () -> ()", "() -> ()")], [])
    p.print_digest(p.op(f"memref.get_global @cells : {CELLS}", CELLS), [SIDE, SIDE], "i32")


def first_of_each(p: Program) -> None:
    """Adds the first element to them all, of which there may be none."""
    type, size = "memref<?xi64>", p.opaque(p.random.choice([0, 3]))
    source, target = (p.op(f"memref.alloc({size}) : {type}", type) for _ in range(2))
    for memref in (source, target):
        p.line(f"linalg.fill ins({p.constant(2, 'i64')} : i64) outs({memref} : {type})")
    p.line('linalg.generic {indexing_maps = [affine_map<(i) -> (0)>, affine_map<(i) -> (i)>], '
           f'iterator_types = ["parallel"]}} ins({typed([source])}) outs({typed([target])}) {{')
    with p.scope():
        p.line(f"^bb0({declared(elements := [p.fresh('i64'), p.fresh('i64')])}):")
        p.line(f"linalg.yield {p.op(f'arith.addi {names(elements)} : i64', 'i64')} : i64")
    lanes = p.op(f"vector.transfer_read {target}[{p.constant(0)}], {p.constant(0, 'i64')} : {type}, vector<4xi64>",
                 "vector<4xi64>")
    p.line(f"vector.print {typed([lanes])}")
    for memref in (source, target):
        p.line(f"memref.dealloc {memref} : {type}")


class Barriers(Program):
    host = "attempt.c"
    declarations = "func.func private @attempt(() -> ())\n"

    def generate(self) -> None:
        matrices = [self.op(f"memref.alloc() : {CELLS}", CELLS) for _ in range(4)]
        for matrix in matrices:
            row, column = self.fresh("index"), self.fresh("index")
            self.line(f"scf.forall ({row}, {column}) in ({SIDE}, {SIDE}) {{")
            with self.scope():
                at = self.op(f"affine.linearize_index [{names([row, column])}] by ({SIDE}, {SIDE}) : index", "index")
                self.line(f"memref.store {self.scramble(at, 'i32')}, {matrix}[{row}, {column}] : {CELLS}")
        for _ in range(self.random.randint(1, 2)):
            layer(self, matrices)
        for matrix in matrices:
            self.print_digest(matrix, [SIDE, SIDE], "i32")
            self.line(f"memref.dealloc {matrix} : {CELLS}")
        first_of_each(self)
        guarded_loop(self)
