"""The Python side of native/call.c: what it needs to know of a function, and the arguments that it cannot pass."""
import ctypes
import importlib
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._dtypes import Array, DType, dtype_of, width_of
from ._errors import ExecutionError, OutOfMemoryError
from ._library import FOLDER

_Word = ctypes.c_ssize_t
_DYNAMIC = -sys.maxsize - 1
_KINDS = ["scalar", "tensor", "memref"]

# The kinds of Python number that each kind of dtype takes.
_LITERAL_KINDS = {"b": "b", "i": "biu", "u": "biu", "f": "biuf", "c": "biufc"}


class _Form(ctypes.Structure):
    _fields_ = [("parameter", ctypes.py_object), ("dtype", ctypes.py_object), ("kind", _Word), ("is_written", _Word),
                ("element_size", _Word), ("alignment", _Word), ("spare_bits", _Word), ("rank", _Word),
                ("offset", _Word), ("sizes", ctypes.POINTER(_Word)), ("strides", ctypes.POINTER(_Word))]


class _Function(ctypes.Structure):
    _fields_ = [("thunk", ctypes.c_void_p), ("numpy", ctypes.c_void_p), ("dtype_name", ctypes.py_object),
                ("failures", ctypes.py_object), ("has_state", _Word), ("keeps_buffers", _Word),
                ("argument_count", _Word), ("result_count", _Word), ("forms", ctypes.POINTER(_Form))]


def _numpy_table() -> int:
    core = "core" if np.__version__.startswith("1.") else "_core"
    capsule = importlib.import_module(f"numpy.{core}._multiarray_umath")._ARRAY_API
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    return int(prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, None))


# Its symbols are global, since compiled modules find their allocator and failure handler among them.
_native = ctypes.PyDLL(str(FOLDER / "libirc_python.so"), ctypes.RTLD_GLOBAL)
call_thunk = _native.irc_python_call
call_thunk.argtypes = [ctypes.c_void_p, ctypes.py_object]
call_thunk.restype = ctypes.py_object
_NUMPY_TABLE = _numpy_table()


def _words(sizes: Sequence[int | None] | None) -> Any:
    return None if sizes is None else (_Word * len(sizes))(*(_DYNAMIC if size is None else size for size in sizes))


class Parameter:
    """An argument or a result. Its `shape` is None if it has no rank, and has None for each dynamic size."""

    def __init__(self, title: str, signature: Mapping[str, Any], has_signed_integers: bool) -> None:
        self.name: str = signature.get("name", "")
        self.shape: tuple[int | None, ...] | None = tuple(signature["shape"]) if "shape" in signature else None
        self.is_donated: bool = signature.get("is_donated", False)

        self._title = f"{title} ({self.name})" if self.name else title
        self._kind: str = signature["kind"]
        self._element: str = signature["element"]
        self._strides: list[int | None] | None = signature.get("strides")
        self._offset: int = signature.get("offset") or 0
        self._is_signless = self._element.startswith("i") and not has_signed_integers
        self._spare_bits = 0xFF & -(1 << min(width_of(self._element), 8))

        dtype = dtype_of(self._element)
        if dtype is None:
            raise TypeError(f"{self._title} is {self}, and NumPy has no type for {self._element}")
        self.dtype: DType = dtype

    def __str__(self) -> str:
        sizes = ["*"] if self.shape is None else ["?" if size is None else str(size) for size in self.shape]
        return self._element if self._kind == "scalar" else f"{self._kind}<{'x'.join([*sizes, self._element])}>"

    def __repr__(self) -> str:
        return f"<Parameter {self.name}: {self}>"

    def _form(self) -> _Form:
        alignment = self.dtype.itemsize // (2 if self.dtype.kind == "c" else 1)
        return _Form(self, self.dtype, _KINDS.index(self._kind), self._kind == "memref" or self.is_donated,
                     self.dtype.itemsize, alignment, self._spare_bits,
                     _DYNAMIC if self.shape is None else len(self.shape), self._offset,
                     _words(self.shape), _words(self._strides))

    def _from_literal(self, literal: object) -> Array:
        """Python's numbers have no width, so they take the parameter's, if they fit."""
        array = np.asarray(literal)
        kind = self.dtype.kind
        if self.dtype.type is not np.void and kind == "V":
            kind = "f" if "f" in self._element else "i"
        if array.size and array.dtype.kind not in _LITERAL_KINDS.get(kind, ""):
            raise TypeError(f"{self._title} must be {self}, but is {literal!r:.40}")

        converted = array.astype(self.dtype)
        if kind in "iu" and not np.array_equal(converted.astype(object), array.astype(object)):
            bits = converted.view(f"u{self.dtype.itemsize}")
            if not (self._is_signless and np.array_equal(bits.astype(object), array.astype(object))):
                raise OverflowError(f"{self._title} must be {self}, which cannot hold {literal!r:.40}")
        return converted

    def _holds_same_bits(self, dtype: DType) -> bool:
        """NumPy saves the types of ml_dtypes as raw bytes, and a signless integer may be read either way."""
        if dtype.itemsize != self.dtype.itemsize:
            return False
        if dtype.type is np.void and not dtype.names:
            return self.dtype.kind == "V" or self._element.startswith("f8")
        return dtype.kind == "u" and self.dtype.kind == "i" and self._is_signless

    # native/call.c calls the three methods below.

    def view(self, given: object) -> Array:
        """The argument as an array of the right shape and element type, in either byte order. It shares its memory."""
        if type(given) is float and self.shape == () and self.dtype.kind == "f":
            return np.array(given, self.dtype)
        if type(given) in (bool, int, float, complex, list, tuple):
            array = self._from_literal(given)
        else:
            array = np.asarray(memoryview(given) if isinstance(given, bytes) else given)

        if array.dtype != self.dtype and array.dtype.newbyteorder("=") != self.dtype:
            if not self._holds_same_bits(array.dtype):
                actual = type(given).__name__ if array.dtype == object else array.dtype
                raise TypeError(f"{self._title} must be {self}, which is {self.dtype}, but is {actual}")
            array = array.view(self.dtype if array.dtype.isnative else self.dtype.newbyteorder())

        if self.shape is not None and array.shape != self.shape:
            if array.ndim != len(self.shape) or any(size not in (None, n) for size, n in zip(self.shape, array.shape)):
                raise ValueError(f"{self._title} must be {self}, but has the shape {array.shape}")
        return array

    def _empty(self, shape: tuple[int, ...]) -> Array:
        """An array with the strides that the type asks for. Each dynamic one steps over all that is inside it."""
        if self._strides is None or 0 in shape:
            return np.empty(shape, self.dtype)

        strides = [stride or 0 for stride in self._strides]
        for dim in reversed(range(len(shape))):
            if self._strides[dim] is None:
                strides[dim] = 1 + sum(abs(stride) * (size - 1) for stride, size in zip(strides, shape))

        reaches = [stride * (size - 1) for stride, size in zip(strides, shape)]
        memory = np.zeros(1 + sum(abs(reach) for reach in reaches), self.dtype)
        first = -sum(reach for reach in reaches if reach < 0)
        size = self.dtype.itemsize
        return np.ndarray(shape, self.dtype, memory.view(np.uint8), first * size, [stride * size for stride in strides])

    def copy(self, array: Array) -> Array:
        """A copy of a view that the generated C can use: aligned, writable, native, and with spare bits clear."""
        copy = self._empty(array.shape)
        copy[...] = array
        if self._spare_bits:
            raw = copy.view(np.uint8)
            raw[...] = raw != 0 if self._element == "i1" else raw & (0xFF ^ self._spare_bits)
        return copy

    def write_back(self, given: object, passed: Array) -> None:
        original = self.view(given)
        if np.may_share_memory(original, passed):
            return

        # Only what the function changed, since another argument may be the same memory.
        bits = f"V{self.dtype.itemsize}"
        changed = self.copy(original).view(bits) != passed.view(bits)
        if not changed.any():
            return
        if not original.flags.writeable or not np.may_share_memory(original, self.view(given)):
            raise ValueError(f"the function writes to {self._title}, which must therefore be a writable array")
        original[changed] = passed[changed]


class _Failures:
    @staticmethod
    def report(message: bytes, lacked_memory: int) -> None:
        raise (OutOfMemoryError if lacked_memory else ExecutionError)(message.decode(errors="replace"))


def describe_function(thunk: int | None, module: Mapping[str, Any], arguments: Sequence[Parameter],
                      results: Sequence[Parameter]) -> ctypes.Structure:
    """What call_thunk() takes the address of."""
    forms = [parameter._form() for parameter in (*arguments, *results)]
    return _Function(thunk, _NUMPY_TABLE, "dtype", _Failures, module["has_state"], module["keeps_buffers"],
                     len(arguments), len(results), (_Form * len(forms))(*forms))
