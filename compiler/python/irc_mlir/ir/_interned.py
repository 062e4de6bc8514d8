"""Type and Attribute, and how a handle gets the most specific class that fits it."""
from __future__ import annotations

import re
from typing import Any, ClassVar, TypeVar

from .._library import constant, decode, encode, libirc
from ._context import Context, Handle, resolve_context

T = TypeVar("T", bound="Interned")


class Interned(Handle):
    """A subclass says what it stands for by libirc's name for the kind, by how the text starts, or by both."""

    _PREFIX: ClassVar[str]  # Of libirc's functions.
    _subclasses: ClassVar[list[type[Interned]]]
    _kinds: ClassVar[list[int]] = []
    _pattern: ClassVar[str] = ""

    def __init_subclass__(cls, kinds: str = "", pattern: str = "") -> None:
        if kinds:
            cls._kinds = [constant(f"{cls._PREFIX.upper()}_KIND_{kind}") for kind in kinds.split()]
        if pattern:
            cls._pattern = pattern
        cls._subclasses.append(cls)

    def __init__(self, cast_from: Interned) -> None:
        if not self.isinstance(cast_from):
            raise ValueError(f"Cannot cast {cast_from!r} to {type(self).__name__}")
        self.context, self._raw = cast_from.context, cast_from._raw

    @classmethod
    def _fits(cls, other: Interned) -> bool:
        kind = getattr(libirc, f"irc_{cls._PREFIX}_get_kind")(other._raw)
        return (not cls._kinds or kind in cls._kinds) and (not cls._pattern or bool(re.match(cls._pattern, str(other))))

    @classmethod
    def isinstance(cls, other: object) -> bool:
        return isinstance(other, Interned) and other._PREFIX == cls._PREFIX and cls._fits(other)

    @classmethod
    def _wrap(cls, context: Context, raw: int) -> Any:
        """A class is defined after those that it refines, so the last one that fits is the best."""
        if raw not in context._classes:
            plain = cls._subclasses[0]._adopt(context, raw)
            context._classes[raw] = next(each for each in reversed(cls._subclasses)
                                         if each.__module__.startswith(__package__) and each._fits(plain))
        return context._classes[raw]._adopt(context, raw)

    @classmethod
    def _make(cls: type[T], context: Context | None, function: Any, *arguments: Any) -> T:
        context = resolve_context(context)
        made: T = cls._wrap(context, context._call(function, *arguments))
        return made

    @classmethod
    def parse(cls: type[T], asm: str, context: Context | None = None) -> T:
        return cls._make(context, getattr(libirc, f"irc_{cls._PREFIX}_parse"), encode(asm))

    def maybe_downcast(self) -> Any:
        return self._wrap(self.context, self._raw)

    def __str__(self) -> str:
        return decode(self.context._call(getattr(libirc, f"irc_{self._PREFIX}_get_text"), self._raw))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"


class Type(Interned):
    _PREFIX = "type"
    _subclasses = []


class Attribute(Interned):
    _PREFIX = "attr"
    _subclasses = []

    @property
    def type(self) -> Any:
        raw = libirc.irc_attr_get_type(self._raw)
        return Type._wrap(self.context, raw) if raw else Type.parse("none", self.context)
