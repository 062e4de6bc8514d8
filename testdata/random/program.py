"""The text of a random MLIR module, and what every kind of program in it uses."""
import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

# Reading a mutable global keeps a number from the optimiser.
PRELUDE = """memref.global @zero : memref<index> = dense<0>
memref.global @cells : memref<12x12xi32> = dense<0>
func.func private @opaque(%x: index) -> index {
  %global = memref.get_global @zero : memref<index>
  %zero = memref.load %global[] : memref<index>
  %sum = arith.addi %x, %zero : index
  return %sum : index
}
"""


class Value(NamedTuple):
    name: str
    type: str

    def __str__(self) -> str:
        return self.name


def names(values: Sequence[object]) -> str:
    return ", ".join(map(str, values))


def types(values: Sequence[Value]) -> str:
    return ", ".join(value.type for value in values)


def typed(values: Sequence[Value]) -> str:
    return f"{names(values)} : {types(values)}" if values else ""


def declared(values: Sequence[Value]) -> str:
    return ", ".join(f"{value}: {value.type}" for value in values)


def shaped(kind: str, shape: Sequence[object], element: str) -> str:
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}>"


def arith(name: str, element: str) -> str:
    """The op for "add", "sub" or "mul" on that type."""
    return f"arith.{name}{'f' if element[0] == 'f' else 'i'}"


class Program(ABC):
    """The functions of one seed. `scopes` has the values that the next op may use."""

    # A C file in this folder that defines `declarations`, and the failure handler `stop`.
    host = ""
    flags: list[str] = []  # For irc, at both levels.
    declarations = ""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.seed = seed
        self.suits_mlir = False  # Leave out what MLIR 22 cannot lower, or gets wrong.
        self.functions: list[str] = []
        self.lines: list[str] = []
        self.scopes: list[list[Value]] = []
        self.count = 0

    @abstractmethod
    def generate(self) -> None:
        """The body of the seed's own function."""

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, type: str) -> Value:
        self.count += 1
        return Value(f"%v{self.count}", type)

    def line(self, text: str) -> None:
        self.lines.append("  " * len(self.scopes) + text)

    def op(self, text: str, type: str) -> Value:
        result = self.fresh(type)
        self.line(f"{result} = {text}")
        self.scopes[-1].append(result)
        return result

    def begin(self, text: str, result_types: Sequence[str]) -> list[Value]:
        """The first line of an op with regions. Add its results to the scope once it is closed."""
        results = [self.fresh(type) for type in result_types]
        self.line(f"{names(results)} = {text}" if results else text)
        return results

    @contextmanager
    def scope(self, arguments: Sequence[Value] = (), closing: str = "}") -> Iterator[None]:
        self.scopes.append(list(arguments))
        yield
        self.scopes.pop()
        self.line(closing)

    @contextmanager
    def function(self, arguments: Sequence[Value], results: Sequence[str], name: str = "") -> Iterator[str]:
        outer = self.lines, self.scopes
        self.lines, self.scopes = [], []
        self.count += 1
        name = name or f"@f{self.seed}_{self.count}"
        visibility = self.random.choice(["private ", ""])
        self.line(f"func.func {visibility}{name}({declared(arguments)}) -> ({names(results)}) {{")
        with self.scope(arguments):
            yield name
        self.functions.append("\n".join(self.lines))
        self.lines, self.scopes = outer

    def call(self, name: str, arguments: Sequence[Value], result_types: Sequence[str]) -> list[Value]:
        signature = f"({types(arguments)}) -> ({names(result_types)})"
        results = self.begin(f"func.call {name}({names(arguments)}) : {signature}", result_types)
        self.scopes[-1] += results
        return results

    def visible(self, type: str) -> list[Value]:
        return [value for scope in self.scopes for value in scope if value.type == type]

    def pick(self, type: str) -> Value:
        """Mostly a recent value, so that chains grow."""
        values = self.visible(type)
        return values[-1] if self.chance(0.5) else self.random.choice(values[-6:])

    def constant(self, number: int, type: str = "index") -> Value:
        return self.op(f"arith.constant {number}{'.0' if type[0] == 'f' else ''} : {type}", type)

    def opaque(self, number: int) -> Value:
        return self.call("@opaque", [self.constant(number)], ["index"])[0]

    def scramble(self, position: Value, element: str) -> Value:
        """A well-mixed number. A float has all its digits, so that any reordering changes the rounding."""
        mixed = self.op(f"arith.index_cast {position} : index to i32", "i32")
        for factor in (self.random.randrange(1 << 28, 1 << 31) | 1, 668265263):
            mixed = self.op(f"arith.muli {mixed}, {self.constant(factor, 'i32')} : i32", "i32")
            high = self.op(f"arith.shrui {mixed}, {self.constant(15, 'i32')} : i32", "i32")
            mixed = self.op(f"arith.xori {mixed}, {high} : i32", "i32")
        if element[0] != "f":
            return mixed if element == "i32" else self.op(f"arith.trunci {mixed} : i32 to {element}", element)
        number = self.op(f"arith.sitofp {mixed} : i32 to {element}", element)
        return self.op(f"arith.divf {number}, {self.constant(3000000019, element)} : {element}", element)

    def print_digest(self, buffer: Value, shape: Sequence[int], element: str) -> None:
        """Prints a hash of the bits of a tensor or memref."""
        zero, one = self.constant(0), self.constant(1)

        def hash_from(indices: list[Value], digest: Value) -> Value:
            if len(indices) == len(shape):
                read = "tensor.extract" if buffer.type[0] == "t" else "memref.load"
                bits = self.op(f"{read} {buffer}[{names(indices)}] : {buffer.type}", element)
                if element[0] == "f":
                    bits = self.op(f"arith.bitcast {bits} : {element} to i{element[1:]}", f"i{element[1:]}")
                if bits.type != "i64":
                    bits = self.op(f"arith.extui {bits} : {bits.type} to i64", "i64")
                scaled = self.op(f"arith.muli {digest}, {self.constant(1099511628211, 'i64')} : i64", "i64")
                return self.op(f"arith.addi {scaled}, {bits} : i64", "i64")
            index, carried, size = self.fresh("index"), self.fresh("i64"), self.constant(shape[len(indices)])
            head = f"scf.for {index} = {zero} to {size} step {one} iter_args({carried} = {digest}) -> i64 {{"
            result, = self.begin(head, ["i64"])
            with self.scope():
                self.line(f"scf.yield {hash_from([*indices, index], carried)} : i64")
            return result

        self.line(f"vector.print {hash_from([], self.constant(1, 'i64'))} : i64")


def address_of(p: Program, memref: Value) -> Value:
    """The memref's first element, as the llvm dialect points to it."""
    address = p.begin(f"memref.extract_aligned_pointer_as_index {memref} : {memref.type} -> index", ["index"])[0]
    bits = p.begin(f"arith.index_cast {address} : index to i64", ["i64"])[0]
    return p.begin(f"llvm.inttoptr {bits} : i64 to !llvm.ptr", ["!llvm.ptr"])[0]
