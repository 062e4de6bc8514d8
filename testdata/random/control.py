"""Branches, loops and calls that hand any values around."""
from abc import abstractmethod

from program import Program, Value, declared, names, typed, types


class FlowingProgram(Program):
    # Every function has a value of each of these types to start from.
    always_passed: list[str]

    @abstractmethod
    def any_value(self) -> Value:
        """A visible value of any type."""

    @abstractmethod
    def statements(self, depth: int) -> None:
        """A few ops, with control flow nested up to that depth."""

    def any_values(self) -> list[Value]:
        return [self.any_value() for _ in range(self.random.randint(1, 3))]


def position(p: Program, limit: int) -> Value:
    return p.op(f"arith.remui {p.pick('index')}, {p.constant(limit)} : index", "index")


def condition(p: Program) -> Value:
    return p.op(f"arith.cmpi eq, {position(p, 2)}, {p.constant(p.random.randrange(2))} : index", "i1")


def hand_on(p: FlowingProgram, depth: int, like: list[Value]) -> list[Value]:
    p.statements(depth)
    return [p.pick(value.type) for value in like]


def renamed(p: FlowingProgram, values: list[Value]) -> list[Value]:
    return [p.fresh(value.type) for value in values]


def assigned(targets: list[Value], values: list[Value]) -> str:
    return names([f"{target} = {value}" for target, value in zip(targets, values)])


def branch(p: FlowingProgram, depth: int) -> None:
    like = p.any_values()
    results = p.begin(f"scf.if {condition(p)} -> ({types(like)}) {{", [value.type for value in like])
    for closing in ("} else {", "}"):
        with p.scope(closing=closing):
            p.line(f"scf.yield {typed(hand_on(p, depth, like))}")
    p.scopes[-1] += results


def loop(p: FlowingProgram, depth: int) -> None:
    initial, index = p.any_values(), p.fresh("index")
    carried = renamed(p, initial)
    results = p.begin(f"scf.for {index} = {p.constant(0)} to {p.opaque(p.random.randrange(4))} step {p.constant(1)} "
                      f"iter_args({assigned(carried, initial)}) -> ({types(initial)}) {{", [v.type for v in initial])
    with p.scope([index, *carried]):
        p.line(f"scf.yield {typed(hand_on(p, depth, initial))}")
    p.scopes[-1] += results


def count_down(p: FlowingProgram, count: Value) -> Value:
    return p.op(f"arith.subi {count}, {p.constant(1)} : index", "index")


def is_positive(p: FlowingProgram, count: Value) -> Value:
    return p.op(f"arith.cmpi sgt, {count}, {p.constant(0)} : index", "i1")


def while_loop(p: FlowingProgram, depth: int) -> None:
    initial = [p.opaque(p.random.randrange(3)), *p.any_values()]
    before, after = renamed(p, initial), renamed(p, initial)
    head = f"scf.while ({assigned(before, initial)}) : ({types(initial)}) -> ({types(initial)}) {{"
    results = p.begin(head, [value.type for value in initial])
    with p.scope(before, closing="} do {"):
        passed = [before[0], *hand_on(p, depth, initial[1:])] if p.chance(0.3) else before
        p.line(f"scf.condition({is_positive(p, before[0])}) {typed(passed)}")
    with p.scope(after):
        p.line(f"^bb0({declared(after)}):")
        p.line(f"scf.yield {typed([count_down(p, after[0]), *hand_on(p, depth, initial[1:])])}")
    p.scopes[-1] += results


def loop_of_blocks(p: FlowingProgram, depth: int) -> None:
    """Leaves the function in the block after the loop."""
    initial = [p.opaque(p.random.randrange(3)), *p.any_values()]
    carried, passed, kept = renamed(p, initial), renamed(p, initial[1:]), renamed(p, initial[1:])
    p.line(f"cf.br ^head({typed(initial)})")
    p.line(f"^head({declared(carried)}):")
    p.scopes[-1] += carried
    p.line(f"cf.cond_br {is_positive(p, carried[0])}, ^body({typed([p.pick(value.type) for value in passed])}), "
           f"^done({typed([p.pick(value.type) for value in kept])})")
    with p.scope(passed, closing=f"^done({declared(kept)}):"):
        p.line(f"^body({declared(passed)}):")
        p.line(f"cf.br ^head({typed([count_down(p, carried[0]), *hand_on(p, depth, initial[1:])])})")
    p.scopes[-1] += kept


def call(p: FlowingProgram, depth: int) -> None:
    arguments = [*map(p.pick, p.always_passed), *p.any_values()]
    like = p.random.sample(arguments[1:], p.random.randint(1, 2))
    with p.function(renamed(p, arguments), [value.type for value in like]) as name:
        if p.chance(0.25) and not (p.suits_mlir and "tensor" in types(arguments)):
            loop_of_blocks(p, depth)
        p.line(f"return {typed(hand_on(p, depth, like))}")
    for _ in range(p.random.randint(1, 2)):
        p.call(name, [p.pick(argument.type) for argument in arguments], [value.type for value in like])


CONTROL_FLOW = [branch, loop, loop, while_loop, call]
