"""JAX's Lowered and Exported. They are known by their attributes, so that JAX is imported only by those who use it."""
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def _is_exported(source: object) -> bool:
    return hasattr(source, "mlir_module_serialized")


def is_staged(source: object) -> bool:
    return _is_exported(source) or hasattr(source, "compiler_ir")


def bytecode(staged: Any) -> bytes:
    if _is_exported(staged):
        return bytes(staged.mlir_module_serialized)

    # As an export is written. Plain bytecode changes with the MLIR inside JAX, and text does not lead errors to Python.
    from jax.extend import mlir
    from jaxlib.mlir.dialects import stablehlo

    version = stablehlo.get_version_from_compatibility_requirement(stablehlo.StablehloCompatibilityRequirement.WEEK_4)
    return bytes(mlir.serialize_portable_artifact(staged.compiler_ir("stablehlo"), version, True))


def _is_key(array: Any) -> bool:
    return bool(re.match(r"key<", str(array.dtype)))


class Trees:
    """Calls @main as the Python function was called: on trees and keywords, and with the arguments that JAX dropped."""

    def __init__(self, staged: Any, main: Callable[[tuple[Any, ...]], Sequence[Any]], argument_count: int) -> None:
        import jax

        self._main, self._random = main, jax.random
        self._in_tree, self._out_tree = staged.in_tree, staged.out_tree
        self._leading: list[Any] = []  # The arguments that JAX adds.
        if _is_exported(staged):
            inputs, outputs, kept = staged.in_avals, staged.out_avals, staged.module_kept_var_idx
            if len(staged.platforms) > 1:
                if "cpu" not in staged.platforms:
                    raise ValueError(f"the function is for {staged.platforms}; export it with 'cpu' among those")
                self._leading.append(staged.platforms.index("cpu"))
        else:
            inputs, outputs = jax.tree.leaves(staged.args_info), jax.tree.leaves(staged.out_info)
            # A Lowered has no public record of these two.
            constants = list(getattr(staged._lowering, "const_args", ()))
            kept = [i - len(constants) for i in staged._lowering.compile_args["kept_var_idx"] if i >= len(constants)]
            self._leading += map(np.asarray, constants)

        self._kept = sorted(kept)
        if len(self._leading) + len(self._kept) != argument_count:
            raise ValueError("the function takes tokens or references besides its arguments, as ordered effects do")
        self._key_inputs = [i for i in self._kept if _is_key(inputs[i])]
        self._key_outputs = {i: output.dtype._impl for i, output in enumerate(outputs) if _is_key(output)}

    def __call__(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        try:
            leaves = self._in_tree.flatten_up_to((arguments, keywords))
        except ValueError as error:
            raise TypeError(f"the arguments must have the structure {self._in_tree}") from error
        for i in self._key_inputs:
            leaves[i] = self._random.key_data(leaves[i])

        results = self._main((*self._leading, *[leaves[i] for i in self._kept]))
        if self._key_outputs:
            results = list(results)
            for i, kind in self._key_outputs.items():
                results[i] = self._random.wrap_key_data(results[i], impl=kind)
        return self._out_tree.unflatten(results)
