"""Nests of scf.for over matrices, with dependences of every kind, and arguments that may be the same memref."""
from program import Program, Value, arith, names, shaped

# Loops stay 2 away from the edges, so a shifted subscript is in bounds.
SIDE = 40
EXTREMES = ["arith.maximumf", "arith.minimumf", "arith.maxnumf", "arith.minnumf"]


class Nest:
    def __init__(self, p: Program, element: str, memrefs: list[Value], end: Value) -> None:
        self.p, self.element, self.memrefs, self.end = p, element, memrefs, end
        # Tidy nests are those that can be reordered; the others nearly can.
        self.mess = p.random.choice([0, 0, 0.05, 0.2])
        # As in a solver, where only the bounds keep what is read apart from what is written.
        self.is_in_place = p.chance(0.25)

    def subscript(self, variable: Value) -> Value:
        p = self.p
        if not p.chance(self.mess):
            return variable
        if p.chance(0.2):
            return p.op(f"arith.subi {p.constant(SIDE - 1)}, {variable} : index", "index")
        return p.op(f"arith.addi {variable}, {p.constant(p.random.choice([-2, -1, 1, 2]))} : index", "index")

    def element_of(self, memref: Value, variables: list[Value]) -> str:
        p = self.p
        chosen = p.random.sample(variables, 2) if len(variables) > 1 and not p.chance(self.mess) else [
            p.random.choice([*variables, p.constant(2)]), p.random.choice(variables)]
        return f"{memref}[{names([self.subscript(variable) for variable in chosen])}] : {memref.type}"

    def term(self, variables: list[Value]) -> Value:
        p, element = self.p, self.element
        sources = self.memrefs if self.is_in_place or p.chance(self.mess) else self.memrefs[2:]
        loaded = [p.op(f"memref.load {self.element_of(p.random.choice(sources), variables)}", element) for _ in "xy"]
        other = p.pick(element) if p.chance(0.8) else p.random.choice(p.visible(element))
        return p.op(f"{arith('mul', element)} {loaded[0]}, {other} : {element}", element)

    def update(self, target: str, variables: list[Value], given: Value | None = None) -> None:
        p, element = self.p, self.element
        value = given or self.term(variables)
        if p.chance(0.7):
            old = p.op(f"memref.load {target}", element)
            name = p.random.choice(["add", "add", "sub"])
            value = p.op(f"{arith(name, element)} {old}, {value} : {element}", element)
        p.line(f"memref.store {value}, {target}")

    def loop(self, variables: list[Value], target: str, depth: int) -> None:
        """`target` is an element that the loops around name, if there is one yet."""
        p, element = self.p, self.element
        variable, lower, upper = p.fresh("index"), p.constant(2), self.end
        if variables and p.chance(0.6 if self.is_in_place else 0.25):
            outer = p.random.choice(variables)
            lower, upper = (outer, upper) if p.chance(0.5) else (lower, outer)
        head = f"scf.for {variable} = {lower} to {upper} step {p.constant(2 if p.chance(self.mess) else 1)}"
        inside = [*variables, variable]
        if target and not depth and p.chance(0.3):
            carried, zero = p.fresh(element), p.constant(0, element)
            # MLIR leaves it open which zero maxnumf and minnumf give.
            extremes = EXTREMES[:2] if p.suits_mlir else EXTREMES
            combiner = p.random.choice(extremes) if element != "i32" and p.chance(0.4) else arith("add", element)
            total, = p.begin(f"{head} iter_args({carried} = {zero}) -> {element} {{", [element])
            with p.scope():
                step = p.op(f"{combiner} {carried}, {self.term(inside)} : {element}", element)
                p.line(f"scf.yield {step} : {element}")
            self.update(target, variables, total)
            return
        p.line(head + " {")
        with p.scope():
            for is_loop in p.random.choice([[1], [1], [0, 1], [0, 1, 0], [1, 1]] if depth else [[0], [0], [0, 0]]):
                is_own = not target or p.chance(0.3)
                own = self.element_of(p.random.choice(self.memrefs[:2]), inside) if is_own else target
                if is_loop:
                    self.loop(inside, own if len(inside) > 1 or p.chance(0.2) else "", depth - 1)
                else:
                    self.update(own, inside)
                target = own if len(inside) > 1 else ""


def call_on_matrices(p: Program, name: str, parameters: list[Value], side: int, element: str) -> None:
    """Calls a function on square matrices, now and then the same one twice, and prints what they then hold."""
    static, type = shaped("memref", [side, side], element), parameters[0].type
    buffers = [p.op(f"memref.alloc() : {static}", static) for _ in parameters]
    for buffer in buffers:
        row, column = p.fresh("index"), p.fresh("index")
        p.line(f"scf.forall ({row}, {column}) in ({side}, {side}) {{")
        with p.scope():
            position = p.op(f"affine.linearize_index [{row}, {column}] by ({side}, {side}) : index", "index")
            p.line(f"memref.store {p.scramble(position, element)}, {buffer}[{row}, {column}] : {static}")
    passed = [p.random.choice(buffers) if p.chance(0.1) else buffer for buffer in buffers]
    p.call(name, [p.op(f"memref.cast {buffer} : {static} to {type}", type) for buffer in passed], [])
    for buffer in buffers:
        p.print_digest(buffer, [side, side], element)
    for buffer in buffers:
        p.line(f"memref.dealloc {buffer} : {static}")


def build(p: Program) -> None:
    element = p.random.choice(["f32", "f64", "i32"])
    static = shaped("memref", [SIDE, SIDE], element)
    type = p.random.choice([static, shaped("memref", "??", element)])
    parameters = [p.fresh(type) for _ in range(4)]
    with p.function(parameters, []) as name:
        end = p.random.choice([38, 38, 19, 2])
        nest = Nest(p, element, parameters, p.opaque(end) if p.chance(0.5) else p.constant(end))
        for _ in range(p.random.randint(1, 2)):
            nest.loop([], "", p.random.choice([1, 2, 2, 2]))
        p.line("return")
    call_on_matrices(p, name, parameters, SIDE, element)


class Loops(Program):
    def generate(self) -> None:
        build(self)
