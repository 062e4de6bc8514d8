"""Every integer op on every pair of operands of up to 4 bits, and on the edges of the wider types.

A seed picks the op. Each pair is given as two constants, which -O2 folds, and with either one hidden, which tests the
identities. -O0 folds nothing.
"""
import itertools

import arithmetic as a
from program import Program, Value, names

BINARY = a.INTEGER_OPS + a.UNSIGNED_DIVISIONS + a.SIGNED_DIVISIONS + a.SHIFTS
EXTENDED = ["addui_extended", "mulsi_extended", "mului_extended"]
CASTS = ["extsi", "extui", "trunci"]
OPS = BINARY + EXTENDED + a.INTEGER_TESTS + a.BIT_COUNTS + CASTS


def operands(width: int) -> list[int]:
    half = 1 << (width - 1)
    return list(range(-half, half)) if width <= 4 else [-half, -half + 1, -2, -1, 0, 1, 3, width - 1, half - 1]


def is_defined(name: str, width: int, x: int, y: int) -> bool:
    if name in a.SHIFTS:
        return y % (1 << width) < width
    if name in a.SIGNED_DIVISIONS and (x, y) == (-(1 << (width - 1)), -1):
        return False
    return y != 0 or name not in a.SIGNED_DIVISIONS + a.UNSIGNED_DIVISIONS


class Folds(Program):
    def apply(self, name: str, x: Value, y: Value) -> list[Value]:
        width = a.width_of(x.type)
        if name in EXTENDED:
            types = [x.type, "i1"] if name == "addui_extended" else [x.type, x.type]
            return self.begin(f"arith.{name} {x}, {y} : {names(types) if name == 'addui_extended' else x.type}", types)
        if name in a.BIT_COUNTS:
            return [self.op(f"{name} {x} : {x.type}", x.type)]
        if name == "trunci":
            return [a.convert(self, name, x, f"i{width - 1}")] if width > 1 else []
        if name in CASTS:
            return [a.convert(self, name, x, f"i{width + 3}")] if width < 64 else []
        return [a.compare(self, name, x, y) if name in a.INTEGER_TESTS else a.binary(self, name, x, y)]

    def generate(self) -> None:
        name = OPS[self.seed % len(OPS)]
        for width in (1, 2, 3, 4, 64):
            type = f"i{width}"
            zero = a.convert(self, "index_cast", self.opaque(0), type)
            known = {x: a.splat(self, x % (1 << width), type) for x in operands(width)}
            hidden = {x: a.binary(self, "addi", constant, zero) for x, constant in known.items()}
            for x, y in itertools.product(known, [0] if name in a.BIT_COUNTS + CASTS else known):
                pairs = [(known, known), (known, hidden), (hidden, known)] + [(hidden, hidden)] * (x == y)
                for left, right in pairs if is_defined(name, width, x, y) else []:
                    for result in self.apply(name, left[x], right[y]):
                        self.line(f"vector.print {result} : {result.type}")
