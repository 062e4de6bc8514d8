"""irc's passes, behind the interface of MLIR's PassManager."""
import re

from . import ir


class PassManager:
    """Runs passes on a whole module. Anchors such as `builtin.module(...)` and `func.func(...)` are ignored."""

    def __init__(self, anchor_op: str = "any", context: ir.Context | None = None) -> None:
        self._passes: list[str] = []

    @staticmethod
    def parse(pipeline: str, context: ir.Context | None = None) -> "PassManager":
        manager = PassManager()
        manager.add(pipeline)
        return manager

    def add(self, pipeline: str) -> None:
        if "{" in pipeline:
            raise ValueError(f"irc's passes take no options: {pipeline}")
        self._passes += re.sub(r"[\w.]+\s*\(|[),]", " ", pipeline).split()

    def run(self, operation: ir.Operation | ir.OpView) -> None:
        """The module gets new ops. Those that it had raise when they are used, except for `operation` itself."""
        module = ir.Module._around(operation)
        module._run_passes(",".join(self._passes))
        operation._raw = module.operation._raw

    def __str__(self) -> str:
        return f"builtin.module({','.join(self._passes)})"
