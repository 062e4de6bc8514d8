"""Contexts, and the stack of them that each thread has.

Every object of the IR holds its context, which libirc frees only when none is left. The stack is kept here, and not in
libirc, for the same reason; a call pushes its context onto libirc's for just as long as it runs.
"""
from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from .._errors import DiagnosticInfo, DiagnosticSeverity, MLIRError, Position
from .._library import c_list, constant, decode, encode, free_with, libirc, sized_bytes, until_null

if TYPE_CHECKING:
    from ._locations import Location
    from ._operations import InsertionPoint

T = TypeVar("T")
_Scoped = TypeVar("_Scoped", bound="Scoped")
_Handler = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
_OUT_OF_MEMORY = constant("STATUS_OUT_OF_MEMORY")


class Frame(NamedTuple):
    owner: Scoped
    context: Context
    location: Location | None
    point: InsertionPoint | None


class _Stack(threading.local):
    def __init__(self) -> None:
        self.frames: list[Frame] = []


_stack = _Stack()


def top_frame() -> Frame | None:
    return _stack.frames[-1] if _stack.frames else None


class class_property(Generic[T]):
    def __init__(self, getter: Callable[[], T]) -> None:
        self._getter = getter

    def __get__(self, instance: object, owner: type) -> T:
        return self._getter()


class Scoped:
    """What `with` puts on the stack. A frame inherits from the one below, unless that has another context."""

    context: Context

    def _frame(self, inherited: Frame) -> Frame:
        return inherited

    def __enter__(self: _Scoped) -> _Scoped:
        below = top_frame()
        inherited = below if below and below.context is self.context else Frame(self, self.context, None, None)
        _stack.frames.append(self._frame(inherited._replace(owner=self)))
        return self

    def __exit__(self, *exception: object) -> None:
        frame = top_frame()
        if frame is None or frame.owner != self:
            raise RuntimeError(f"Unbalanced {type(self).__name__} enter/exit")
        _stack.frames.pop()


def _read_diagnostic(diagnostic: int) -> DiagnosticInfo:
    place = libirc.irc_diagnostic_get_location(diagnostic)
    position = place and Position(decode(libirc.irc_location_get_file(place)), libirc.irc_location_get_line(place),
                                  libirc.irc_location_get_column(place))
    return DiagnosticInfo(DiagnosticSeverity(libirc.irc_diagnostic_get_severity(diagnostic)), position,
                          libirc.irc_diagnostic_get_message(diagnostic).decode(errors="replace"),
                          libirc.irc_diagnostic_get_text(diagnostic).decode(errors="replace"))


def _errors_among(diagnostics: list[DiagnosticInfo]) -> list[DiagnosticInfo]:
    errors: list[DiagnosticInfo] = []
    for diagnostic in diagnostics:
        if diagnostic.severity is DiagnosticSeverity.ERROR:
            errors.append(diagnostic)
        elif diagnostic.severity is DiagnosticSeverity.NOTE and errors:
            errors[-1].notes.append(diagnostic)
    return errors


class Context(Scoped):
    """Owns modules, types and attributes. Every dialect is always loaded. Threads that share one take turns."""

    current: class_property[Context | None] = class_property(lambda: frame.context if (frame := top_frame()) else None)

    def __init__(self) -> None:
        self._handle: int = libirc.irc_context_create()
        if not self._handle:
            raise MemoryError("irc is out of memory")
        free_with(self, libirc.irc_context_destroy, self._handle)

        # Accepted for scripts that set it. irc keeps unknown types and attributes, and always refuses unknown ops.
        self.allow_unregistered_dialects = False
        self._lock = threading.RLock()
        self._classes: dict[int, Any] = {}  # Of the types and attributes that have been seen.

        # The handler must not refer to the context, which could then be freed only as part of a cycle.
        diagnostics: list[DiagnosticInfo] = []
        self._diagnostics = diagnostics
        self._handler = _Handler(lambda user, diagnostic: diagnostics.append(_read_diagnostic(diagnostic)))
        libirc.irc_context_set_diagnostic_handler(self._handle, self._handler, None)

    @property
    def context(self) -> Context:  # type: ignore[override]
        return self

    def is_registered_operation(self, operation_name: str) -> bool:
        return libirc.irc_op_info_find(encode(operation_name)) is not None

    def load_all_available_dialects(self) -> None:
        """There is nothing left to load."""

    def enable_multithreading(self, enable: bool) -> None:
        """irc always translates on one thread."""

    def __reduce__(self) -> Any:
        raise TypeError("IR cannot be pickled or copied; print the module, and parse that")

    def _call(self, function: Any, *arguments: Any) -> Any:
        """Calls a function of libirc that may fail, with this as the current context."""
        with self._lock:
            self._diagnostics.clear()
            if libirc.irc_push_context(self._handle):
                raise MemoryError("irc ran out of memory, and this context can no longer be used")
            try:
                result = function(*arguments)
            finally:
                libirc.irc_pop_context()

            if self._diagnostics:
                is_exhausted = libirc.irc_context_clear_error(self._handle) == _OUT_OF_MEMORY
                errors = _errors_among(self._diagnostics)
                if is_exhausted or (errors and errors[0].message == "out of memory"):
                    raise MemoryError("irc is out of memory")
                if errors:
                    raise MLIRError(errors)
            return result

    def _output(self, function: Any, *arguments: Any) -> tuple[dict[str, bytes], str]:
        """The parts that a function writes through its last parameter, and its remarks."""
        output = ctypes.c_void_p()
        try:
            with self._lock:
                self._call(function, *arguments, ctypes.byref(output))
                remarks = "".join(diagnostic.text for diagnostic in self._diagnostics)
            return {decode(part): sized_bytes(libirc.irc_output_get_text, output, part)
                    for part in until_null(libirc.irc_output_get_part, output)}, remarks
        finally:
            libirc.irc_output_destroy(output)


def resolve_context(context: Context | None, location: Location | None = None) -> Context:
    chosen = context or (location.context if location else Context.current)
    if chosen is None:
        raise RuntimeError("An MLIR function requires a Context but none was provided in the call or from the "
                           "surrounding environment. Pass one as 'context=', or use 'with Context():'")
    return chosen


class Handle:
    """An object of libirc. Two wrappers of the same one are equal."""

    context: Context
    _raw: int

    @classmethod
    def _adopt(cls: type[T], context: Context, raw: int) -> T:
        wrapper = object.__new__(cls)
        wrapper.__dict__.update(context=context, _raw=raw)
        return wrapper

    @property
    def _handle(self) -> int:
        """For libirc. Subclasses refuse to give that of an erased op."""
        return self._raw

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and self._raw == other._raw

    def __hash__(self) -> int:
        return hash(self._raw)

    def dump(self) -> None:
        print(self, file=sys.stderr)


def handle_of(item: object, kind: type[Handle], context: Context) -> int:
    """libirc cannot tell one kind of pointer from another, so every argument is checked here."""
    if not isinstance(item, kind):
        raise TypeError(f"expected {kind.__name__}, but got {type(item).__name__}")
    if item.context is not context:
        raise ValueError(f"the {kind.__name__} belongs to another Context")
    return item._handle


def handles_of(items: Iterable[object], kind: type[Handle], context: Context) -> tuple[int, Any]:
    return c_list(ctypes.c_void_p, [handle_of(item, kind, context) for item in items])
