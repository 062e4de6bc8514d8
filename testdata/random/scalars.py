"""Programs of arithmetic and control flow: on scalars and views of memory, then with vectors, or with tuples."""
import arithmetic as a
from control import CONTROL_FLOW, FlowingProgram, position
from program import Value, names, typed

CELLS, VIEW = "memref<12x12xi32>", "memref<4x4xi32, strided<[?, ?], offset: ?>>"
INTEGERS = ["i1", "i3", "i7", "i8", "i13", "i16", "i24", "i32", "i33", "i48", "i64"]
WIDE_INTEGERS = ["i72", "i128", "i129", "i200"]
FLOATS = ["f16", "bf16", "f32", "f64"]


class Scalars(FlowingProgram):
    always_passed = ["index", VIEW]

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.types = self.random.sample(INTEGERS + WIDE_INTEGERS + FLOATS, 3)

    def number(self, type: str) -> Value:
        """A constant, or something that the optimiser cannot know."""
        if self.visible(type) and self.chance(0.75):
            return self.pick(type)
        if self.chance(0.6):
            return self.op(f"arith.constant {a.literal(self, type)} : {type}", type)
        return a.cast(self, self.scramble(self.pick("index"), "i32"), type)

    def any_number(self) -> Value:
        return self.number(self.random.choice(self.types))

    def any_value(self) -> Value:
        return self.pick(VIEW) if self.chance(0.15) else self.any_number()

    def compute(self) -> None:
        x = self.any_number()
        y = self.number(x.type)
        if self.chance(0.15):
            test = self.random.choice(a.FLOAT_TESTS if a.is_float(x.type) else a.INTEGER_TESTS)
            a.select(self, a.compare(self, test, x, y), self.number(x.type), y)
        elif self.chance(0.2):
            a.cast(self, x, a.element_of(self.random.choice(self.types)))
        else:
            (a.float_op if a.is_float(x.type) else a.integer_op)(self, x, y)

    def new_view(self) -> None:
        cells = self.op(f"memref.get_global @cells : {CELLS}", CELLS)
        offsets, steps = [position(self, 5) for _ in "ij"], [self.constant(self.random.randint(1, 2)) for _ in "ij"]
        view = self.op(f"memref.subview {cells}[{names(offsets)}] [4, 4] [{names(steps)}] : {CELLS} to {VIEW}", VIEW)
        if self.chance(0.3):
            self.op(f"memref.transpose {view} (i, j) -> (j, i) : {VIEW} to {VIEW}", VIEW)

    def cell(self) -> str:
        at = [position(self, 4) if self.chance(0.5) else self.constant(self.random.randrange(2)) for _ in "ij"]
        return f"{self.pick(VIEW)}[{names(at)}] : {VIEW}"

    def use_memory(self) -> None:
        type = a.element_of(self.random.choice(self.types))
        if self.chance(0.2):
            self.new_view()
        elif self.chance(0.5):
            self.line(f"memref.store {a.cast(self, self.number(type), 'i32')}, {self.cell()}")
        else:
            a.cast(self, self.op(f"memref.load {self.cell()}", "i32"), type)

    def statement(self) -> None:
        if self.chance(0.2):
            self.use_memory()
        elif self.chance(0.15):
            a.print_bits(self, self.any_number())
        else:
            self.compute()

    def statements(self, depth: int) -> None:
        for _ in range(self.random.randrange(6)):
            if depth and self.chance(0.25):
                self.random.choice(CONTROL_FLOW)(self, depth - 1)
            else:
                self.statement()

    def generate(self) -> None:
        cells = self.op(f"memref.get_global @cells : {CELLS}", CELLS)
        self.line(f"linalg.fill ins({self.constant(self.seed, 'i32')} : i32) outs({cells} : {CELLS})")
        self.opaque(self.random.randrange(1000))
        self.new_view()
        for _ in range(4):
            self.statements(2)
            a.print_bits(self, self.any_number())
        self.print_digest(cells, [12, 12], "i32")


class Vectors(Scalars):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.rows, self.columns = self.random.choice([1, 2, 3]), self.random.choice([1, 2, 3, 4, 8, 11, 16, 40])
        elements = self.random.sample(INTEGERS + FLOATS + ["i32", "f32"], 2)
        self.types = [type for element in elements for type in (element, self.row(element), self.matrix(element))]

    def row(self, element: str) -> str:
        return f"vector<{self.columns}x{element}>"

    def matrix(self, element: str) -> str:
        return f"vector<{self.rows}x{self.columns}x{element}>"

    def number(self, type: str) -> Value:
        element = a.element_of(type)
        if type == element or (self.visible(type) and self.chance(0.75)):
            return super().number(type) if type == element else self.pick(type)
        if type == self.matrix(element):
            row = self.number(self.row(element))
            return self.op(f"vector.broadcast {row} : {row.type} to {type}", type)
        if self.chance(0.3):
            return self.op(f"vector.broadcast {self.number(element)} : {element} to {type}", type)
        lanes = [a.literal(self, type) for _ in range(self.columns)]
        return self.op(f"arith.constant dense<[{names(lanes)}]> : {type}", type)

    def rearrange(self, element: str) -> None:
        row, matrix = self.number(self.row(element)), self.number(self.matrix(element))
        at, lane = self.random.randrange(self.rows), position(self, self.columns)
        flipped = f"vector<{self.columns}x{self.rows}x{element}>"
        lanes = [self.random.randrange(2 * self.columns) for _ in range(self.columns)]
        choice = self.random.randrange(6)
        if choice == 0:
            self.op(f"vector.extract {matrix}[{at}] : {row.type} from {matrix.type}", row.type)
        elif choice == 1:
            self.op(f"vector.insert {row}, {matrix}[{at}] : {row.type} into {matrix.type}", matrix.type)
        elif choice == 2:
            self.op(f"vector.extract {row}[{lane}] : {element} from {row.type}", element)
        elif choice == 3:
            self.op(f"vector.insert {self.number(element)}, {row}[{lane}] : {element} into {row.type}", row.type)
        elif choice == 4:
            self.op(f"vector.shuffle {row}, {self.number(row.type)} {lanes} : {row.type}, {row.type}", row.type)
        else:
            turned = self.op(f"vector.transpose {matrix}, [1, 0] : {matrix.type} to {flipped}", flipped)
            self.op(f"vector.shape_cast {turned} : {flipped} to {matrix.type}", matrix.type)

    def reduce(self, element: str) -> None:
        kinds = ["maximumf", "minimumf"] if a.is_float(element) else ["add", "mul", "xor", "and", "minsi", "maxui"]
        row = self.number(self.row(element))
        self.op(f"vector.reduction <{self.random.choice(kinds)}>, {row} : {row.type} into {element}", element)

    def transfer(self, element: str) -> None:
        """Part of the vector is often out of bounds."""
        cells, type = self.op(f"memref.get_global @cells : {CELLS}", CELLS), self.matrix("i32")
        at = f"{cells}[{position(self, 12)}, {position(self, 12)}]"
        if self.chance(0.5):
            written = a.cast(self, self.number(self.matrix(element)), "i32")
            self.line(f"vector.transfer_write {written}, {at} : {type}, {CELLS}")
        else:
            read = self.op(f"vector.transfer_read {at}, {self.constant(5, 'i32')} : {CELLS}, {type}", type)
            a.cast(self, read, element)

    def statement(self) -> None:
        if self.chance(0.6):
            super().statement()
        else:
            element = a.element_of(self.random.choice(self.types))
            self.random.choice([self.rearrange, self.rearrange, self.reduce, self.transfer])(element)


class Tuples(Scalars):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        pair = f"tuple<{self.types[0]}, {self.types[1]}>"
        self.members = {pair: self.types[:2], f"tuple<{pair}, {self.types[2]}, {pair}>": [pair, self.types[2], pair]}

    def value_of(self, type: str) -> Value:
        if type not in self.members:
            return self.number(type)
        if self.visible(type) and self.chance(0.7):
            return self.pick(type)
        return self.op(f"util.pack {typed([self.value_of(member) for member in self.members[type]])} -> {type}", type)

    def any_value(self) -> Value:
        return self.value_of(self.random.choice(list(self.members))) if self.chance(0.6) else super().any_value()

    def statement(self) -> None:
        if self.chance(0.6):
            super().statement()
            return
        whole = self.value_of(self.random.choice(list(self.members)))
        at = self.random.randrange(len(self.members[whole.type]))
        member = self.members[whole.type][at]
        self.op(f"util.get_tuple {whole}[{at}] : ({whole.type}) -> {member}", member)
