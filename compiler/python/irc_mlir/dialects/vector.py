"""The vector dialect."""
import enum

from ._classes import complete_dialect
from ._rows import enum_of

CombiningKind = enum_of("CombiningKind", "vector.reduction", "kind", str.upper)
IteratorType = enum.IntEnum("IteratorType", ["parallel", "reduction"], start=0)
PrintPunctuation = enum_of("PrintPunctuation", "vector.print", "punctuation",
                           lambda case: "NewLine" if case == "newline" else case.title().replace("_", ""))

__getattr__ = complete_dialect(globals(), "vector")
