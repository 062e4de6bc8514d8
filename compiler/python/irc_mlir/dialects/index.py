"""The index dialect."""

from ._classes import complete_dialect
from ._rows import enum_of

IndexCmpPredicate = enum_of("IndexCmpPredicate", "index.cmp", "pred", str.upper)

__getattr__ = complete_dialect(globals(), "index")
