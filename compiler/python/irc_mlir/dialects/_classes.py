"""Makes the class and the function of each op from its row."""
import functools
import inspect
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import Parameter
from typing import Any, ClassVar, NamedTuple

from .. import ir
from .._library import libirc
from ..ir._lists import ValueList
from ..ir._locations import resolve_location
from . import _spellings
from ._inference import infer_results
from ._rows import ATTR, MANY, ONE, OPERAND, OPTIONAL, REGION, RESULT, SUCCESSOR, Part, Row, op_names

CLASSES: dict[str, type["Op"]] = {}
_ENUMS_MODULE = Row.__module__
Point = ir.InsertionPoint | bool | None


def value_of(operand: Any) -> Any:
    """An op stands for its one result."""
    return operand.operation.result if isinstance(operand, (ir.Operation, ir.OpView)) else operand


def values_of(operands: Any) -> list[Any]:
    """An op stands for all its results."""
    if isinstance(operands, (ir.Operation, ir.OpView)):
        return list(operands.results)
    return [operands] if isinstance(operands, ir.Value) else [value_of(operand) for operand in operands or ()]


def result_or_results(op: ir.OpView) -> Any:
    """What an op's function gives."""
    results = op.results
    return results[0] if len(results) == 1 else results if results else op


@contextmanager
def inside(block: ir.Block, op: ir.OpView) -> Iterator[None]:
    with ir.InsertionPoint(block), ir.Location.current or op.location:
        yield


class _Parameter(NamedTuple):
    name: str
    part: Part
    aspect: str = ""  # Of a successor: "operands" or "segments", or nothing for the block itself.


def _key(name: str) -> str:
    """A class has MLIR's `dynamicSizes` where its function has `dynamic_sizes`. Both take either."""
    return name.replace("_", "").lower()


def _may_be_types(argument: object) -> bool:
    if isinstance(argument, (list, tuple)):
        return all(isinstance(each, ir.Type) for each in argument)
    return argument is None or isinstance(argument, ir.Type)


class _Builder:
    """Takes the arguments of MLIR's class: the result types, the positional parameters, and then keywords.

    MLIR infers more result types with each release, so any op takes them, and none insists that can do without.
    """

    def __init__(self, name: str) -> None:
        self.row = row = Row(name)
        self.positional = self._respelt() if name in _spellings.PARAMETERS else self._in_order()
        taken = {parameter.part for parameter in self.positional}
        self.optional = [_Parameter(_spellings.identifier(part.name), part)
                         for part in row.operands + row.attrs if part not in taken]

        self._by_key = {_key(parameter.name): parameter for parameter in self.positional + self.optional}
        self._result_keys = {"results", "result", *(_key(part.name) for part in row.results)} - self._by_key.keys()

    def _in_order(self) -> list[_Parameter]:
        row = self.row
        plain = [part for part in row.operands + row.attrs if part.arity != OPTIONAL]
        lists = [part for part in row.successors if part.arity == MANY]
        return [*(_Parameter(_spellings.identifier(part.name), part) for part in plain),
                *(_Parameter(part.name + "Operands", part, "operands") for part in row.successors),
                *(_Parameter(part.name + "Segments", part, "segments") for part in lists),
                *(_Parameter(part.name, part) for part in row.successors),
                *(_Parameter("num_" + part.name, part) for part in row.regions if part.arity == MANY)]

    def _respelt(self) -> list[_Parameter]:
        row = self.row
        parts = {part.name: part for part in row.regions + row.successors + row.attrs + row.operands}
        parameters = []
        for word in _spellings.PARAMETERS[row.name].split():
            name, _, target = word.partition("=")
            part, _, aspect = (target or name).partition(".")
            parameters.append(_Parameter(name, parts[part], aspect))
        return parameters

    def signature(self, spell: Callable[[str], str]) -> inspect.Signature:
        results = [] if self.row.implies_results else [part.name for part in self.row.results]
        names = [*(name if _key(name) not in self._by_key else "result" for name in results),
                 *(parameter.name for parameter in self.positional)]
        keywords = [parameter.name for parameter in self.optional]
        if self.row.results and not results and "results" in self._result_keys:
            keywords.append("results")

        return inspect.Signature([
            *(Parameter(spell(_spellings.identifier(name)), Parameter.POSITIONAL_OR_KEYWORD) for name in names),
            *(Parameter(spell(name), Parameter.KEYWORD_ONLY, default=None) for name in [*keywords, "loc", "ip"])])

    def _bind(self, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> tuple[list[Any], dict[_Parameter, Any]]:
        """Gives the result types, which are the arguments that are left over at the front, and the other values."""
        types, given = [], {}
        for name, value in keywords.items():
            if _key(name) in self._by_key:
                given[self._by_key[_key(name)]] = value
            elif _key(name) in self._result_keys:
                types.append(value)
            else:
                raise TypeError(f"'{self.row.name}' got an unexpected keyword argument '{name}'")

        wanted = [parameter for parameter in self.positional if parameter not in given]
        unnamed = [parameter for parameter in self.optional if parameter not in given]
        spare = sum(1 for _ in itertools.takewhile(_may_be_types, arguments[:max(len(arguments) - len(wanted), 0)]))
        if not len(wanted) <= len(arguments) - spare <= len(wanted) + len(unnamed):
            raise TypeError(f"'{self.row.name}' takes {self.signature(str)}, but got {len(arguments)} arguments")

        types[:0] = arguments[:spare]
        given.update(zip(wanted + unnamed, arguments[spare:]))
        return [type for each in types for type in ([each] if isinstance(each, ir.Type) else each or ())], given

    def build(self, arguments: Sequence[Any], keywords: Mapping[str, Any], loc: ir.Location | None, ip: Point) -> Any:
        row = self.row
        types, given = self._bind(arguments, keywords)
        groups: list[list[Any]] = [[] for _ in row.operands + row.successors]
        blocks: list[list[Any]] = [[] for _ in row.successors]
        attrs: dict[str, ir.Attribute | None] = {}
        region_count = 0

        with resolve_location(loc) as location:
            for parameter in self.positional + self.optional:
                part, value = parameter.part, given.get(parameter)
                if part.kind == OPERAND:
                    groups[part.slot] += [value_of(value)] if part.arity == ONE else values_of(value)
                elif part.kind == ATTR:
                    attrs[part.name] = row.attribute(part, value)
                elif part.kind == REGION:
                    region_count = len(row.regions) - 1 + (value or 0)
                elif parameter.aspect == "operands":
                    groups[len(row.operands) + part.slot] = values_of(value)
                elif parameter.aspect == "segments":
                    attrs[row.successor_segments(part)] = ir.DenseI32ArrayAttr.get(value or ())
                else:
                    blocks[part.slot] = list(value or ()) if part.arity == MANY else [value]

            if row.has_segment_sizes:
                attrs["operandSegmentSizes"] = ir.DenseI32ArrayAttr.get(map(len, groups))

            operands = [operand for group in groups for operand in group]
            present = {name: attr for name, attr in attrs.items() if attr is not None}
            if not types and not row.implies_results:
                types = infer_results(row.name, [getattr(operand, "type", None) for operand in operands], present)
        return ir.Operation.create(row.name, types, operands, present, sum(blocks, []), region_count, location, ip)


_builder = functools.cache(_Builder)


def _group(op: ir.OpView, part: Part) -> Any:
    """An operand or a result, or a list of them. The operands of a successor count as a group."""
    row = _builder(op.OPERATION_NAME).row
    kind, slot = (OPERAND, len(row.operands) + part.slot) if part.kind == SUCCESSOR else (part.kind, part.slot)
    start = sum(libirc.irc_op_get_group_size(op._handle, kind, each) for each in range(slot))
    values = (op.operands if kind == OPERAND else op.results)[start:]
    if part.kind == SUCCESSOR and part.arity == MANY:
        return values

    group = ValueList(values[:libirc.irc_op_get_group_size(op._raw, kind, slot)])
    return group if part.arity == MANY or part.kind == SUCCESSOR else group[0] if group else None


def _attribute_property(row: Row, part: Part) -> property:
    def get(op: ir.OpView) -> Any:
        return part.name in op.attributes if row.rule(part) == "unit" else op.attributes.get(part.name)

    def set(op: ir.OpView, value: Any) -> None:
        with op.context:
            attribute = row.attribute(part, value)
        if attribute is not None:
            op.attributes[part.name] = attribute
        elif part.name in op.attributes:
            del op.attributes[part.name]

    return property(get, set, lambda op: set(op, None), part.summary)


def _property(row: Row, part: Part, aspect: str = "") -> property:
    if part.kind == ATTR:
        return _attribute_property(row, part)
    if part.kind in (OPERAND, RESULT) or aspect:
        return property(lambda op: _group(op, part), doc=part.summary)

    place = slice(part.slot, None) if part.arity == MANY else part.slot
    return property(lambda op: (op.regions if part.kind == REGION else op.successors)[place])


class Op(ir.OpView):
    """A subclass that names its op gets a property for each part of the row, unless it has one of that name."""

    _builder: ClassVar[_Builder]

    def __init_subclass__(cls, op: str = "") -> None:
        if not op:
            return

        CLASSES[op] = cls
        cls.OPERATION_NAME, cls._builder = op, _builder(op)
        row = cls._builder.row
        named = [(parameter.name, parameter.part, parameter.aspect) for parameter in cls._builder.positional
                 if parameter.part.kind != REGION and parameter.aspect != "segments"]
        named += ((_spellings.identifier(part.name), part, "")
                  for part in row.operands + row.results + row.attrs + row.regions + row.successors)
        if len(row.regions) == 1:
            named.append(("region", row.regions[0], ""))
        if len(row.results) == 1 and row.results[0].arity == MANY:
            named.append(("results_", row.results[0], ""))

        for name, part, aspect in named:
            if not hasattr(cls, name):
                setattr(cls, name, _property(row, part, aspect))

    def __init__(self, *arguments: Any, loc: ir.Location | None = None, ip: Point = None, **keywords: Any) -> None:
        super().__init__(self._builder.build(arguments, keywords, loc, ip))

    def __getattr__(self, name: str) -> Any:
        """Tells a type checker of the properties that come from the row."""
        raise AttributeError(f"'{self.OPERATION_NAME}' has no '{name}'")


def _documentation(row: Row) -> str:
    parts = (f"\n    {part.name}: {part.summary}" for part in row.operands + row.attrs + row.results)
    return f"Builds `{row.name}`.\n" + "".join(parts)


def op_function(op: str) -> Callable[..., Any]:
    """The function that builds an op from the parameters of its row, whatever its class takes."""
    builder = _builder(op)

    def function(*arguments: Any, loc: ir.Location | None = None, ip: Point = None, **keywords: Any) -> Any:
        return result_or_results(builder.build(arguments, keywords, loc, ip))

    function.__name__ = function.__qualname__ = _spellings.function_name(op)
    function.__doc__ = _documentation(builder.row)
    setattr(function, "__signature__", builder.signature(_spellings.snake_case))
    return function


def complete_dialect(module: dict[str, Any], dialect: str, functions: Mapping[str, Any] = {}) -> Callable[[str], Any]:
    """Gives the __getattr__ through which a module has each class and function that its globals lack.

    As globals, functions such as `map` and `slice` would hide Python's own from the module's code.
    """
    members = {_spellings.function_name(op): op_function(op) for op in op_names()[dialect]} | dict(functions)
    for op in op_names()[dialect]:
        if op not in CLASSES:
            builder, name = _builder(op), _spellings.class_name(op)
            body = {"__module__": module["__name__"], "__doc__": _documentation(builder.row),
                    "__signature__": builder.signature(str)}
            members[name] = type(name, (Op,), body, op=op)

    own = {name: member for name, member in module.items()
           if not name.startswith("_") and getattr(member, "__module__", None) in (module["__name__"], _ENUMS_MODULE)}
    module["__all__"] = sorted({*members, *own})
    module["__dir__"] = module["__all__"].copy

    # The capitals of a class follow no rule in MLIR, so any will do.
    classes = {_key(name): member for name, member in (members | own).items() if name.endswith("Op")}

    def find(name: str) -> Any:
        member = members.get(name) or (classes.get(_key(name)) if name.endswith("Op") else None)
        if member is None:
            raise AttributeError(f"module '{module['__name__']}' has no attribute '{name}'")
        return member
    return find
