"""Affine nests of the kinds that optimize-loops has schedules for: triangular, skewed, tiled, and stencils in time.

Each starts as a classic algorithm, and is then mutated a little, so that many lie just either side of being legal.
"""
import re
from typing import NamedTuple

from loops import call_on_matrices
from program import Program, Value, arith, names, shaped

# Loops run from about FIRST to `n`, far enough from the edges for any mutation to stay in bounds.
SIDE, FIRST, LAST = 72, 14, 58
MATRICES = "ABCD"


class Update(NamedTuple):
    """Combines a product into the target."""
    target: str
    factors: str


class Average(NamedTuple):
    target: str
    terms: str


class Loop(NamedTuple):
    """A bound may list several expressions, of which the tightest counts. `f` stands for FIRST."""
    variable: str
    lower: str
    upper: str
    body: list["Loop | Update | Average"]
    step: int = 1


Statement = Loop | Update | Average


def each(variable: str, *body: Statement) -> Loop:
    return Loop(variable, "f", "n", list(body))


def below(variable: str, upper: str, *body: Statement) -> Loop:
    return Loop(variable, "f", upper, list(body))


def above(variable: str, lower: str, *body: Statement) -> Loop:
    return Loop(variable, lower, "n", list(body))


def sweep(target: str, terms: str) -> Loop:
    return each("i", each("j", Average(target, terms)))


def in_time(*body: Statement) -> Loop:
    return Loop("t", "f", "(n + f) floordiv 2", list(body))


ROW = "f+n-1-i"
ALGORITHMS = {
    "substitution": each("i", Average("B[f,i]", "C[f,i]"), below("j", "i", Update("B[f,i]", "A[i,j] B[f,j]")),
                         Update("B[f,i]", "A[i,i]")),
    "back substitution": each("i", above("j", f"{ROW}+1", Update(f"B[f,{ROW}]", f"A[{ROW},j] B[f,j]"))),
    "two products": each("i", each("j", Update("B[f,i]", "A[i,j] C[f,j]")),
                         each("j", Update("D[f,j]", "A[i,j] B[f,i]"))),
    "cholesky": each("i", below("j", "i", below("k", "j", Update("A[i,j]", "A[i,k] A[j,k]")),
                                Update("A[i,j]", "A[j,j]")),
                     below("j", "i", Update("A[i,i]", "A[i,j] A[i,j]"))),
    "lu": each("i", below("j", "i", below("k", "j", Update("A[i,j]", "A[i,k] A[k,j]")), Update("A[i,j]", "A[j,j]")),
               above("j", "i", below("k", "i", Update("A[i,j]", "A[i,k] A[k,j]")))),
    "elimination": each("k", above("i", "k+1", above("j", "k+1", Update("A[i,j]", "A[i,k] A[k,j]")))),
    "triangular product": each("i", each("j", above("k", "i+1", Update("B[i,j]", "A[k,i] B[k,j]")),
                                         Update("B[i,j]", "C[i,j]"))),
    "covariance": each("i", above("j", "i", Average("B[i,j]", "C[i,j]"), each("k", Update("B[i,j]", "A[k,i] A[k,j]")),
                                  Average("B[j,i]", "B[i,j]"))),
    "rank update": each("i", below("j", "i+1", Update("B[i,j]", "C[i,j]")),
                        each("k", below("j", "i+1", Update("B[i,j]", "A[i,k] A[j,k]")))),
    "band": each("i", Loop("j", "i-9, f", "i+9, n", [Update("B[f,i]", "A[i,j] B[f,j]")])),
    "parallelogram": below("i", "f+20", Loop("j", "i", "i+24", [Average("A[i,j-i+f]", "A[i,j-i+f-1] A[i-1,j-i+f]")])),
    "intervals": each("i", above("j", f"{ROW}+1", Update(f"A[{ROW},j]", f"A[{ROW},j-1]"),
                                 Update(f"A[{ROW},j]", f"A[{ROW}+1,j]"),
                                 Loop("k", f"{ROW}+1", "j", [Update(f"A[{ROW},j]", f"A[{ROW},k] A[k+1,j]")]))),
    "paths": each("k", each("i", each("j", Update("A[i,j]", "A[i,k] A[k,j]")))),
    "recurrences": each("i", each("j", Average("B[i,j]", "B[i,j-1] A[j,i]")),
                        each("j", Average("C[f+n-j,i]", "C[f+n-j+1,i] B[i,f+n-j]"))),
    "seidel": in_time(sweep("A[i,j]", "A[i-1,j-1] A[i-1,j+1] A[i,j-1] A[i,j+1] A[i+1,j]")),
    "jacobi": in_time(sweep("B[i,j]", "A[i-1,j] A[i+1,j] A[i,j+1]"), sweep("A[i,j]", "B[i-1,j] B[i+1,j] B[i,j-1]")),
    "fields": in_time(each("j", Average("A[f,j]", "D[f,t]")),
                      above("i", "f+1", each("j", Average("A[i,j]", "A[i,j] C[i,j] C[i-1,j]"))),
                      sweep("B[i,j]", "B[i,j] C[i,j-1]"), sweep("C[i,j]", "C[i,j] A[i+1,j] B[i,j+1]")),
    "two buffers": each("i", each("j", Average("A[i mod 2,j]", "A[(i+1) mod 2,j] A[i mod 2,j-1] B[i,j]"))),
    "tiles": Loop("t", "f", "n", [Loop("j", "t", "t+16, n", [each("i", Average("A[i,j]", "A[i-1,j] B[i,j]"))])], 16),
}


class Writer:
    def __init__(self, p: Program, element: str, matrices: list[Value], size: Value) -> None:
        self.p, self.element, self.matrices, self.size = p, element, matrices, size
        self.mess = p.random.choice([0, 0.02, 0.05, 0.1, 0.2])
        self.combiners = p.random.sample(["add", "sub", *(["maxsi", "sge", "slt"] if element == "i32" else [])], 2)
        self.variables: dict[str, Value] = {}

    def applied(self, kind: str, results: str) -> str:
        """A map or set of the loops' variables and the size."""
        text = re.sub(r"\bf\b", str(FIRST), results).replace("-", " - ")
        arrow = "->" if kind == "map" else ":"
        return (f"affine_{kind}<({names(list(self.variables))})[n] {arrow} ({text})>"
                f"({names(list(self.variables.values()))})[{self.size}]")

    def shifted(self, expression: str) -> str:
        return expression + self.p.random.choice(["-2", "-1", "+1", "+2"]) if self.p.chance(self.mess) else expression

    def subscript(self, expression: str) -> Value:
        p = self.p
        if p.chance(self.mess / 3):
            variable = p.random.choice(list(self.variables))
            expression = p.random.choice([variable, variable, f"{variable} floordiv 2", f"{variable} ceildiv 3",
                                          f"{variable} mod 4", f"{variable} mod 7"])
            expression = f"({expression})+2" if " " in expression else expression
        elif "mod" not in expression:
            expression = self.shifted(expression)
        return p.op(f"affine.apply {self.applied('map', expression)}", "index")

    def place(self, reference: str) -> str:
        p = self.p
        matrix = p.random.choice(self.matrices) if p.chance(self.mess) else self.matrices[MATRICES.index(reference[0])]
        return f"{matrix}[{names([self.subscript(part) for part in reference[2:-1].split(',')])}] : {matrix.type}"

    def loads(self, references: str) -> list[Value]:
        return [self.p.op(f"memref.load {self.place(one)}", self.element)
                for one in re.findall(r"\w\[.*?\]", references)]

    def binary(self, name: str, x: Value, y: Value) -> Value:
        p, element = self.p, self.element
        if name in ("sge", "slt"):
            test = p.op(f"arith.cmpi {name}, {x}, {y} : i32", "i1")
            return p.op(f"arith.select {test}, {x}, {y} : i32", "i32")
        return p.op(f"{'arith.maxsi' if name == 'maxsi' else arith(name, element)} {x}, {y} : {element}", element)

    def fold(self, name: str, values: list[Value], weight: float) -> Value:
        """The weight keeps floats finite."""
        total = values[0]
        for value in values[1:]:
            total = self.binary(name, total, value)
        if self.element == "i32":
            return total
        return self.binary("mul", total, self.p.op(f"arith.constant {weight:.6f} : {self.element}", self.element))

    def combine(self, old: Value, update: Update) -> Value:
        name = self.combiners[self.p.chance(self.mess * 2)]
        return self.binary(name, old, self.fold("mul", self.loads(update.factors), 0.05))

    def assignment(self, statement: Update | Average) -> None:
        p = self.p
        target = self.place(statement.target)
        if isinstance(statement, Update):
            value = self.combine(p.op(f"memref.load {target}", self.element), statement)
        else:
            terms = self.loads(statement.terms)
            value = self.fold("add", terms, 1 / len(terms))
        p.line(f"memref.store {value}, {target}")

    def loop(self, loop: Loop) -> None:
        p, element = self.p, self.element
        variable = p.fresh("index")
        lower, upper = (self.applied("map", self.shifted(bound)) for bound in (loop.lower, loop.upper))
        head = f"affine.for {variable} = max {lower} to min {upper} step {loop.step + p.chance(self.mess / 4)}"

        # A sum may be kept in a variable.
        only = loop.body[0] if len(loop.body) == 1 else None
        if isinstance(only, Update) and not re.search(rf"\b{loop.variable}\b", only.target) and p.chance(0.3):
            target, carried = self.place(only.target), p.fresh(element)
            first = p.op(f"memref.load {target}", element)
            total, = p.begin(f"{head} iter_args({carried} = {first}) -> {element} {{", [element])
            self.variables[loop.variable] = variable
            with p.scope():
                p.line(f"affine.yield {self.combine(carried, only)} : {element}")
            p.line(f"memref.store {total}, {target}")
        else:
            p.line(head + " {")
            self.variables[loop.variable] = variable
            with p.scope():
                for statement in p.random.sample(loop.body, len(loop.body)) if p.chance(self.mess) else loop.body:
                    self.maybe_guarded(statement)
        del self.variables[loop.variable]

    def statement(self, statement: Statement) -> None:
        if isinstance(statement, Loop):
            self.loop(statement)
        else:
            self.assignment(statement)

    def maybe_guarded(self, statement: Statement) -> None:
        p = self.p
        if not p.chance(self.mess / 2):
            self.statement(statement)
            return
        x, y = (p.random.choice(list(self.variables)) for _ in "xy")
        condition = p.random.choice([f"{x}-{y}-1 >= 0", f"{x}-{y} == 0", f"{x}-f-3 >= 0, n-{y}-2 >= 0",
                                     f"{x} mod 2 == 0", "n-30 >= 0"])
        has_else = p.chance(0.3)
        p.line(f"affine.if {self.applied('set', condition)} {{")
        with p.scope(closing="} else {" if has_else else "}"):
            self.statement(statement)
        if has_else:
            with p.scope():
                self.statement(statement)


class Solvers(Program):
    def generate(self) -> None:
        algorithm = self.random.choice(list(ALGORITHMS))
        is_discrete = algorithm in ("intervals", "paths")
        element = "i32" if self.chance(0.8 if is_discrete else 0.15) else self.random.choice(["f32", "f64"])
        static = shaped("memref", [SIDE, SIDE], element)
        type = self.random.choice([static, shaped("memref", "??", element)])
        parameters = [self.fresh(type) for _ in MATRICES]
        with self.function(parameters, []) as name:
            end = self.random.choice([LAST, self.random.randint(FIRST + 30, LAST), self.random.randint(FIRST, LAST)])
            size = self.opaque(end) if self.chance(0.7) else self.constant(end)
            Writer(self, element, parameters, size).loop(ALGORITHMS[algorithm])
            self.line("return")
        call_on_matrices(self, name, parameters, SIDE, element)
