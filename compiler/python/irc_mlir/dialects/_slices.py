"""Lists in which each size, offset or stride is a Python integer or a value."""
from collections.abc import Sequence
from typing import Any

from .. import ir
from ._classes import value_of

DYNAMIC = ir.ShapedType.get_dynamic_size()


def split_mixed(mixed: Sequence[Any]) -> tuple[list[Any], list[int]]:
    """The operands, and the attribute that has a gap for each of them."""
    return ([value_of(item) for item in mixed if not isinstance(item, int)],
            [item if isinstance(item, int) else DYNAMIC for item in mixed])
