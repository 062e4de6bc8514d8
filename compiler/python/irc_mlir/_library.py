"""libirc through ctypes. Each prototype is read from the library's header when its function is first used."""
import ctypes
import re
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent

_HEADER = (FOLDER / "interface.h").read_text()
_ENUMS = re.findall(r"\} (irc_\w+);", _HEADER)
_SCALARS: dict[str, Any] = {
    "void": None, "bool": ctypes.c_bool, "double": ctypes.c_double, "int64_t": ctypes.c_int64,
    "size_t": ctypes.c_size_t, "uint32_t": ctypes.c_uint32, "unsigned": ctypes.c_uint,
    "const char *": ctypes.c_char_p, **dict.fromkeys(_ENUMS, ctypes.c_int),
}


def _c_type(spelling: str) -> Any:
    return _SCALARS.get(spelling.strip(), ctypes.c_void_p)


class _Library:
    def __init__(self, loader: type[ctypes.CDLL]) -> None:
        self._library = loader(str(FOLDER / "libirc.so"))

    def __getattr__(self, name: str) -> Any:
        declaration = re.search(rf"^(\w[\w ]*[ *]){name}\(([^)]*)\);", _HEADER, re.MULTILINE)
        if not declaration:
            raise AttributeError(name)

        result, parameters = declaration.groups()
        function = getattr(self._library, name)
        function.argtypes = [_c_type(re.sub(r"\w+$", "", one)) for one in parameters.split(",") if one != "void"]
        # Text that comes with a size may hold zero bytes.
        function.restype = ctypes.c_void_p if "size_t *size" in parameters else _c_type(result)
        setattr(self, name, function)
        return function


libirc = _Library(ctypes.PyDLL)
# For the calls that may take long, during which other Python threads can run.
libirc_without_gil = _Library(ctypes.CDLL)


def constant(name: str) -> int:
    """The value of one of the header's enumerators."""
    return int(re.findall(rf"\bIRC_{name} = (\d+)", _HEADER)[0])


def free_with(owner: object, free: Any, handle: int) -> None:
    """Frees the handle when its owner is collected, but not at exit, when other threads may still be using it."""
    setattr(weakref.finalize(owner, free, handle), "atexit", False)


def encode(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a zero byte")
    return text.encode(errors="surrogateescape")


def decode(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


def c_list(kind: Any, items: Iterable[Any]) -> tuple[int, Any]:
    """A list as the two arguments that libirc takes."""
    listed = list(items)
    return len(listed), (kind * len(listed))(*listed)


def c_strings(items: Iterable[str]) -> tuple[int, Any]:
    return c_list(ctypes.c_char_p, map(encode, items))


def c_integers(items: Iterable[int]) -> tuple[int, Any]:
    listed = list(items)
    count, array = c_list(ctypes.c_int64, listed)
    if array[:] != listed:
        raise OverflowError(f"{listed} has a number that does not fit in 64 bits")
    return count, array


def sized_bytes(getter: Any, *arguments: Any) -> bytes:
    """What a function gives whose last parameter receives the size."""
    size = ctypes.c_size_t()
    address = getter(*arguments, ctypes.byref(size))
    return (ctypes.c_char * size.value).from_address(address).raw if size.value else b""


def sized_integers(getter: Any, handle: int) -> list[int]:
    count = ctypes.c_size_t()
    address = getter(handle, ctypes.byref(count))
    return list((ctypes.c_int64 * count.value).from_address(address)) if count.value else []


def until_null(getter: Any, *arguments: Any) -> list[Any]:
    """The items that a function gives for the indices from 0 on."""
    items: list[Any] = []
    while (item := getter(*arguments, len(items))) is not None:
        items.append(item)
    return items
