"""Locations."""
from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._library import encode, libirc
from ._context import Context, Frame, Handle, Scoped, class_property, handle_of, resolve_context, top_frame
from ._interned import Attribute


class Location(Handle, Scoped):
    current: class_property[Location | None] = class_property(
        lambda: frame.location if (frame := top_frame()) else None)

    def _frame(self, inherited: Frame) -> Frame:
        return inherited._replace(location=self)

    @staticmethod
    def _make(context: Context | None, function: Any, *arguments: Any) -> Location:
        context = resolve_context(context)
        return Location._adopt(context, context._call(function, *arguments))

    @staticmethod
    def _parse(text: str, context: Context | None) -> Location:
        return Location.from_attr(Attribute.parse(f"loc({text})", context))

    @staticmethod
    def unknown(context: Context | None = None) -> Location:
        return Location._make(context, libirc.irc_location_unknown)

    @staticmethod
    def file(filename: str, line: int, col: int, context: Context | None = None) -> Location:
        return Location._make(context, libirc.irc_location_file, encode(filename), line, col)

    @staticmethod
    def name(name: str, childLoc: Location | None = None, context: Context | None = None) -> Location:
        quoted = Attribute._make(context, libirc.irc_attr_string, encode(name))
        return Location._parse(f"{quoted}({childLoc._body})" if childLoc else str(quoted), context)

    @staticmethod
    def callsite(callee: Location, frames: Sequence[Location], context: Context | None = None) -> Location:
        if not frames:
            raise ValueError("No caller frames provided")
        caller = frames[-1]._body
        for location in reversed([callee, *frames[:-1]]):
            caller = f"callsite({location._body} at {caller})"
        return Location._parse(caller, context)

    @staticmethod
    def fused(locations: Sequence[Location], metadata: Attribute | None = None,
              context: Context | None = None) -> Location:
        prefix = "fused" if metadata is None else f"fused<{metadata}>"
        return Location._parse(f"{prefix}[{', '.join(location._body for location in locations)}]", context)

    @staticmethod
    def from_attr(attribute: Attribute, context: Context | None = None) -> Location:
        context = attribute.context
        return Location._make(context, libirc.irc_location_from_attr, handle_of(attribute, Attribute, context))

    @property
    def attr(self) -> Any:
        raw = libirc.irc_location_get_attr(self._raw)
        return Attribute._wrap(self.context, raw) if raw else Attribute.parse("loc(unknown)", self.context)

    @property
    def _body(self) -> str:
        return str(self).removeprefix("loc(").removesuffix(")")

    def __str__(self) -> str:
        return str(self.attr)

    __repr__ = __str__


def resolve_location(location: Location | None) -> Location:
    chosen = location or Location.current
    if chosen is None:
        raise RuntimeError("An MLIR function requires a Location but none was provided in the call or from the "
                           "surrounding environment. Pass one as 'loc=', or use 'with Location.unknown():'")
    return chosen
