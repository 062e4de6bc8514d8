"""Ops, regions, blocks, values and insertion points.

libirc frees nothing before its context, so a handle never dangles. One that was erased, or that passes have replaced,
raises when it is used.
"""
from __future__ import annotations

import ctypes
import enum
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, Any, ClassVar, NamedTuple

from .._library import constant, decode, encode, libirc, libirc_without_gil
from ._attributes import DictAttr, NamedAttribute
from ._context import Context, Frame, Handle, Scoped, class_property, handle_of, handles_of, top_frame
from ._interned import Attribute, Type
from ._lists import ListView, chain
from ._locations import Location, resolve_location


def _need_live(op: int) -> None:
    if not libirc.irc_op_is_live(op):
        raise RuntimeError("the operation has been invalidated")


class _Values(ListView["Value"]):
    _GETTER: ClassVar[str]

    def _count(self) -> int:
        return int(getattr(libirc, self._GETTER + "_count")(self._owner._handle))

    def _raw_at(self, index: int) -> int:
        return int(getattr(libirc, self._GETTER)(self._owner._raw, index))

    def _wrap(self, raw: int) -> Value:
        return Value._wrap(self._owner.context, raw)

    @property
    def types(self) -> list[Any]:
        return [value.type for value in self]


class BlockArgumentList(_Values):
    _GETTER = "irc_block_get_argument"


class OpResultList(_Values):
    _GETTER = "irc_op_get_result"

    @property
    def owner(self) -> OpView:
        return _view(self._owner.context, self._owner._handle)


class OpOperandList(_Values):
    _GETTER = "irc_op_get_operand"

    def __setitem__(self, index: int, value: Value) -> None:
        context = self._owner.context
        context._call(libirc.irc_op_set_operand, self._owner._handle, range(len(self))[index],
                      handle_of(value, Value, context))


class OperationList(ListView["OpView"]):
    def _raws(self) -> list[int]:
        return chain(libirc.irc_block_get_first_op(self._owner._handle), libirc.irc_op_get_next)

    def _wrap(self, raw: int) -> OpView:
        return _view(self._owner.context, raw)

    def __bool__(self) -> bool:
        return libirc.irc_block_get_first_op(self._owner._handle) is not None

    def __getitem__(self, index: int | slice) -> Any:
        get_end = libirc.irc_block_get_last_op if index else libirc.irc_block_get_first_op
        raw = get_end(self._owner._handle) if index in (0, -1) else None
        return self._wrap(raw) if raw else super().__getitem__(index)


class BlockList(ListView["Block"]):
    def _raws(self) -> list[int]:
        return chain(libirc.irc_region_get_first_block(self._owner._handle), libirc.irc_block_get_next)

    def _wrap(self, raw: int) -> Block:
        return Block._adopt(self._owner.context, raw)

    def append(self, *arg_types: Type, arg_locs: Sequence[Location] | None = None) -> Block:
        context = self._owner.context
        return self._wrap(context._call(libirc.irc_region_add_block, self._owner._handle,
                                        *handles_of(arg_types, Type, context)))


class OpOperand(NamedTuple):
    owner: OpView
    operand_number: int


class Value(Handle):
    def __init__(self, value: Value) -> None:
        if not self.isinstance(value):
            raise ValueError(f"Cannot cast {value!r} to {type(self).__name__}")
        self.context, self._raw = value.context, value._raw

    @staticmethod
    def _wrap(context: Context, raw: int) -> Value:
        kind: Any = OpResult if libirc.irc_value_get_op(raw) else BlockArgument
        value: Value = kind._adopt(context, raw)
        return value

    @classmethod
    def isinstance(cls, other: object) -> bool:
        return isinstance(other, Value) and (isinstance(other, cls) or isinstance(other.maybe_downcast(), cls))

    def maybe_downcast(self) -> Value:
        return self._wrap(self.context, self._raw)

    @property
    def _handle(self) -> int:
        _need_live(libirc.irc_region_get_op(libirc.irc_block_get_region(libirc.irc_value_get_block(self._raw))))
        return self._raw

    @property
    def type(self) -> Any:
        return Type._wrap(self.context, libirc.irc_value_get_type(self._handle))

    @property
    def owner(self) -> Any:
        """The op that has it as a result, or the block that has it as an argument."""
        op = libirc.irc_value_get_op(self._handle)
        return _view(self.context, op) if op else Block._adopt(self.context, libirc.irc_value_get_block(self._raw))

    @property
    def uses(self) -> Iterator[OpOperand]:
        found, user, number = [], None, ctypes.c_size_t()
        while user := libirc.irc_value_get_user(self._handle, user, ctypes.byref(number)):
            found.append(OpOperand(_view(self.context, user), number.value))
        return iter(found)

    def set_type(self, type: Type) -> None:
        self.context._call(libirc.irc_value_set_type, self._handle, handle_of(type, Type, self.context))

    def replace_all_uses_with(self, other: Value) -> None:
        self.replace_all_uses_except(other, [])

    def replace_all_uses_except(self, other: Value, exceptions: _Op | Sequence[_Op]) -> None:
        kept = [exceptions] if isinstance(exceptions, _Op) else exceptions
        for use in self.uses:
            # What passes have replaced still uses its own values, and is not this value's concern.
            if use.owner not in kept and libirc.irc_op_is_live(use.owner._raw):
                use.owner.operands[use.operand_number] = other

    def __str__(self) -> str:
        owner = self.owner
        if isinstance(owner, Block):
            return f"Value(<block argument> of type '{self.type}' at index: {libirc.irc_value_get_index(self._raw)})"
        return f"Value({owner})"


class OpResult(Value):
    @property
    def result_number(self) -> int:
        return int(libirc.irc_value_get_index(self._handle))


class BlockArgument(Value):
    @property
    def arg_number(self) -> int:
        return int(libirc.irc_value_get_index(self._handle))


class Region(Handle):
    @property
    def _handle(self) -> int:
        _need_live(libirc.irc_region_get_op(self._raw))
        return self._raw

    @property
    def blocks(self) -> BlockList:
        return BlockList(self)

    @property
    def owner(self) -> OpView:
        return _view(self.context, libirc.irc_region_get_op(self._handle))

    def __iter__(self) -> Iterator[Block]:
        return iter(self.blocks)


class Block(Handle):
    @property
    def _handle(self) -> int:
        _need_live(libirc.irc_region_get_op(libirc.irc_block_get_region(self._raw)))
        return self._raw

    @property
    def region(self) -> Region:
        return Region._adopt(self.context, libirc.irc_block_get_region(self._handle))

    @property
    def owner(self) -> OpView:
        return self.region.owner

    @property
    def arguments(self) -> BlockArgumentList:
        return BlockArgumentList(self)

    @property
    def operations(self) -> OperationList:
        return OperationList(self)

    @staticmethod
    def create_at_start(parent: Region, arg_types: Sequence[Type] = (),
                        arg_locs: Sequence[Location] | None = None) -> Block:
        first = next(iter(parent), None)
        return first.create_before(*arg_types) if first else parent.blocks.append(*arg_types)

    def create_before(self, *arg_types: Type, arg_locs: Sequence[Location] | None = None) -> Block:
        return Block._adopt(self.context, self.context._call(libirc.irc_block_add_before, self._handle,
                                                             *handles_of(arg_types, Type, self.context)))

    def create_after(self, *arg_types: Type, arg_locs: Sequence[Location] | None = None) -> Block:
        after = libirc.irc_block_get_next(self._handle)
        if after is None:
            return self.region.blocks.append(*arg_types)
        return Block._adopt(self.context, after).create_before(*arg_types)

    def add_argument(self, type: Type, loc: Location | None = None) -> Value:
        raw = self.context._call(libirc.irc_block_add_argument, self._handle, handle_of(type, Type, self.context))
        return Value._wrap(self.context, raw)

    def append(self, operation: _Op) -> None:
        operation._move(InsertionPoint(self)._native())

    def __iter__(self) -> Iterator[OpView]:
        return iter(self.operations)

    def __str__(self) -> str:
        return "".join(f"{op}\n" for op in self)


class InsertionPoint(Scoped):
    """At the end of a block, or before an op."""

    @staticmethod
    def _current() -> InsertionPoint:
        frame = top_frame()
        if frame is None or frame.point is None:
            raise ValueError("No current InsertionPoint")
        return frame.point

    current = class_property(_current)

    def __init__(self, target: Block | _Op) -> None:
        if not isinstance(target, (Block, _Op)):
            raise TypeError(f"expected a Block or an Operation, but got {type(target).__name__}")
        self.context = target.context
        self.ref_operation = None if isinstance(target, Block) else target.operation
        self._target = target
        self._made: tuple[int, int] | None = None  # libirc's point, and the block that it was made for.

    def _frame(self, inherited: Frame) -> Frame:
        return inherited._replace(point=self)

    @property
    def block(self) -> Block:
        return self._target if isinstance(self._target, Block) else self._target.block

    def _native(self) -> int:
        block = self.block._handle
        if self._made is None or self._made[1] != block:
            make = libirc.irc_insertion_point_before if self.ref_operation else libirc.irc_insertion_point_at_end
            self._made = self.context._call(make, self._target._raw), block
        return self._made[0]

    @staticmethod
    def at_block_begin(block: Block) -> InsertionPoint:
        first = libirc.irc_block_get_first_op(block._handle)
        return InsertionPoint(Operation._adopt(block.context, first) if first else block)

    @staticmethod
    def at_block_terminator(block: Block) -> InsertionPoint:
        last = libirc.irc_block_get_last_op(block._handle)
        if not libirc.irc_op_info_is_terminator(libirc.irc_op_info_find(libirc.irc_op_get_name(last))):
            raise ValueError("Block has no terminator")
        return InsertionPoint(Operation._adopt(block.context, last))

    @staticmethod
    def after(operation: _Op) -> InsertionPoint:
        following = libirc.irc_op_get_next(operation._handle)
        return InsertionPoint(Operation._adopt(operation.context, following) if following else operation.block)

    def insert(self, operation: _Op) -> None:
        if operation.attached:
            raise ValueError("Attempt to insert operation that is already attached")
        operation._move(self._native())


class OpAttributeMap:
    """An op's properties and attributes, as its generic form has them."""

    def __init__(self, op: _Op) -> None:
        self._op = op

    def _dictionary(self) -> DictAttr:
        return DictAttr._make(self._op.context, libirc.irc_op_get_generic_attrs, self._op._handle)

    def keys(self) -> list[str]:
        return [entry.name for entry in self._dictionary()]

    def values(self) -> list[Any]:
        return [entry.attr for entry in self._dictionary()]

    def items(self) -> list[NamedAttribute]:
        return list(self._dictionary())

    def get(self, name: str, default: Any = None) -> Any:
        return self._dictionary()._entries().get(name, default)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self._dictionary())

    def __contains__(self, name: str) -> bool:
        return name in self._dictionary()

    def __getitem__(self, key: str | int) -> Any:
        return self._dictionary()[key]

    def __setitem__(self, name: str, attribute: Attribute) -> None:
        context = self._op.context
        context._call(libirc.irc_op_set_attr, self._op._handle, encode(name), handle_of(attribute, Attribute, context))

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self._op.context._call(libirc.irc_op_remove_attr, self._op._handle, encode(name))


class WalkOrder(enum.Enum):
    PRE_ORDER = 0
    POST_ORDER = 1


class WalkResult(enum.Enum):
    ADVANCE = 0
    INTERRUPT = 1
    SKIP = 2


class _Op(Handle):
    """What Operation and OpView share."""

    @property
    def _handle(self) -> int:
        _need_live(self._raw)
        return self._raw

    @property
    def operation(self) -> Operation:
        return Operation._adopt(self.context, self._raw)

    @property
    def opview(self) -> Any:
        return _view(self.context, self._handle)

    @property
    def name(self) -> Any:
        return decode(libirc.irc_op_get_name(self._handle))

    @property
    def location(self) -> Location:
        return Location._make(self.context, libirc.irc_op_get_location, self._handle)

    @property
    def attributes(self) -> OpAttributeMap:
        return OpAttributeMap(self)

    @property
    def operands(self) -> OpOperandList:
        return OpOperandList(self)

    @property
    def results(self) -> OpResultList:
        return OpResultList(self)

    @property
    def result(self) -> Value:
        count = libirc.irc_op_get_result_count(self._handle)
        if count != 1:
            raise ValueError(f"Cannot call .result on operation {self.operation.name} which has {count} results")
        return OpResult._adopt(self.context, libirc.irc_op_get_result(self._raw, 0))

    @property
    def regions(self) -> list[Region]:
        return [Region._adopt(self.context, libirc.irc_op_get_region(self._raw, i))
                for i in range(libirc.irc_op_get_region_count(self._handle))]

    @property
    def successors(self) -> list[Block]:
        return [Block._adopt(self.context, libirc.irc_op_get_successor(self._raw, i))
                for i in range(libirc.irc_op_get_successor_count(self._handle))]

    @property
    def attached(self) -> bool:
        return libirc.irc_op_get_block(self._handle) is not None

    @property
    def block(self) -> Block:
        if not self.attached:
            raise ValueError("Detached operations have no parent")
        return Block._adopt(self.context, libirc.irc_op_get_block(self._raw))

    @property
    def parent(self) -> Operation | None:
        return self.block.owner.operation if self.attached else None

    def _move(self, point: int) -> None:
        self.context._call(libirc.irc_op_move_to, self._handle, point)

    def move_before(self, other: _Op) -> None:
        self._move(InsertionPoint(other)._native())

    def move_after(self, other: _Op) -> None:
        self._move(InsertionPoint.after(other)._native())

    def detach_from_parent(self) -> Any:
        if not self.attached:
            raise ValueError("Detached operation has no parent")
        self._move(_point(self.context, False))
        return self.opview

    def clone(self, ip: InsertionPoint | bool | None = None) -> Any:
        return _view(self.context, self.context._call(libirc.irc_op_copy_to, self._handle, _point(self.context, ip)))

    def erase(self) -> None:
        self.context._call(libirc.irc_op_delete, self._handle)

    def walk(self, callback: Callable[[Operation], WalkResult], walk_order: WalkOrder = WalkOrder.POST_ORDER) -> None:
        # Each entry is an op, and whether what is inside it has been put on the stack.
        stack = [(self.operation, False)]
        while stack:
            op, is_opened = stack.pop()
            if not libirc.irc_op_is_live(op._raw):
                continue

            answer = callback(op) if is_opened or walk_order is WalkOrder.PRE_ORDER else None
            if answer is WalkResult.INTERRUPT:
                return
            if is_opened or answer is WalkResult.SKIP or not libirc.irc_op_is_live(op._raw):
                continue

            if walk_order is WalkOrder.POST_ORDER:
                stack.append((op, True))
            inside = [inner.operation for region in op.regions for block in region for inner in block]
            stack += ((inner, False) for inner in reversed(inside))

    def verify(self) -> bool:
        """Verifies the whole module that the op is in, and raises if that is invalid."""
        module = libirc.irc_op_get_module(self._handle)
        if module is None:
            raise ValueError("a detached operation can be verified only once it is in a module")
        self.context._call(libirc_without_gil.irc_module_verify, module)
        return True

    def get_asm(self, binary: bool = False, *, enable_debug_info: bool = False, print_generic_op_form: bool = False,
                **ignored: object) -> Any:
        """If the module is invalid, the op is printed in generic form."""
        flags = constant("PRINT_GENERIC") * print_generic_op_form + constant("PRINT_LOCATIONS") * enable_debug_info
        text = self.context._output(libirc_without_gil.irc_op_print, self._handle, flags)[0]["source"]
        return text if binary else decode(text)

    def print(self, *, file: IO[Any] | None = None, **options: Any) -> None:
        (file or sys.stdout).write(self.get_asm(**options))

    def __str__(self) -> str:
        return str(self.get_asm())


def _point(context: Context, ip: InsertionPoint | bool | None) -> int:
    """None is the current insertion point, if there is one. False asks for a detached op."""
    frame = top_frame()
    point = frame.point if ip is None and frame else ip
    if isinstance(point, InsertionPoint):
        if point.context is not context:
            raise ValueError("the InsertionPoint belongs to another Context")
        return point._native()
    if point is not None and point is not False:
        raise TypeError(f"expected an InsertionPoint, but got {type(point).__name__}")
    return int(context._call(libirc.irc_insertion_point_detached))


class Operation(_Op):
    @staticmethod
    def create(name: str, results: Sequence[Type] | None = None, operands: Sequence[Value] | None = None,
               attributes: Mapping[str, Attribute] | None = None, successors: Sequence[Block] | None = None,
               regions: int = 0, loc: Location | None = None, ip: InsertionPoint | bool | None = None,
               infer_type: bool = False) -> Any:
        """Makes any op from the parts of its generic form. With no results, it gets those that the rest implies."""
        location = resolve_location(loc)
        context = location.context
        dictionary = DictAttr.get(attributes, context)._raw if attributes else None
        return _view(context, context._call(
            libirc.irc_op_create_at, _point(context, ip), handle_of(location, Location, context), encode(name),
            *handles_of(operands or (), Value, context), dictionary, *handles_of(successors or (), Block, context),
            regions, *handles_of(results or (), Type, context)))

    @staticmethod
    def parse(source: str, *, source_name: str = "", context: Context | None = None) -> Any:
        from ._modules import parse_operation
        return parse_operation(source, source_name, context)


class OpView(_Op):
    """The base of the class that each op has in `irc_mlir.dialects`."""

    OPERATION_NAME: ClassVar[str]

    def __init__(self, operation: _Op) -> None:
        self.context, self._raw = operation.context, operation._handle


def _view(context: Context, raw: int) -> OpView:
    from ..dialects import _class_of
    return _class_of(libirc.irc_op_get_name(raw))._adopt(context, raw)
