"""MLIR's element types in NumPy."""
import importlib
import importlib.util
import re
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"
DType: TypeAlias = "np.dtype[Any]"

NUMPY_NAMES = {
    "i1": "bool", "f16": "float16", "f32": "float32", "f64": "float64",
    "complex<f32>": "complex64", "complex<f64>": "complex128",
    **{f"{sign}i{width}": f"{'u' * (sign == 'u')}int{width}" for sign in ("", "s", "u") for width in (8, 16, 32, 64)},
    "index": "intp",
}


def width_of(element: str) -> int:
    """In bits. That of a complex number is its parts'."""
    digits = re.search(r"\d+", element)
    return int(digits[0]) if digits else 8 * np.dtype(np.intp).itemsize


def _name_in_ml_dtypes(element: str) -> str:
    if element == "bf16":
        return "bfloat16"
    if element.startswith("f"):
        return re.sub(r"^f(\d)E", r"float\1_E", element).lower()
    return re.sub(r"^s?(u?)i", r"\1int", element)


def dtype_of(element: str) -> "DType | None":
    """Types that NumPy lacks are those of ml_dtypes if it is installed, and otherwise raw bytes. None if neither."""
    if element in NUMPY_NAMES:
        return np.dtype(NUMPY_NAMES[element])
    if element != "bf16" and (element.startswith("complex") or width_of(element) > 8):
        return None

    extras = importlib.import_module("ml_dtypes") if importlib.util.find_spec("ml_dtypes") else None
    return np.dtype(getattr(extras, _name_in_ml_dtypes(element), f"V{(width_of(element) + 7) // 8}"))


def element_of(dtype: DType, signless: bool) -> str:
    """The MLIR type that a dtype stands for."""
    if dtype.kind in "iu":
        return f"{'' if signless else 'u' if dtype.kind == 'u' else 's'}i{8 * dtype.itemsize}"
    if dtype.name == "bfloat16":
        return "bf16"
    for element, name in NUMPY_NAMES.items():
        if name == dtype.name:
            return element
    raise ValueError(f"no MLIR type is known for {dtype}; name one with type=")
