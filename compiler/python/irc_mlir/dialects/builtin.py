"""The builtin dialect."""
from typing import Any

from .. import ir
from ._classes import Op, complete_dialect


class ModuleOp(Op, op="builtin.module"):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.regions[0].blocks.append()

    @property
    def body(self) -> ir.Block:
        return next(iter(self.regions[0]))


__getattr__ = complete_dialect(globals(), "builtin")
