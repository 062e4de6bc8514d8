"""Compiled modules, and their functions."""
import ctypes
import json
import mmap
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from . import _cache, _jax
from ._arrays import Parameter, call_thunk, describe_function
from ._errors import BuildError, ExecutionError
from ._library import decode, free_with
from ._toolchain import Toolchain, Words
from ._translate import Option, Translation, translate

# These change the files or the calling convention, which are the package's to choose.
_ONLY_FOR_TRANSLATE = {"arena", "emit", "header", "index_bits", "name", "no_main", "prefix", "runtime", "single_file",
                       "split", "thunks", "weights"}

_SetWeights: Any = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t)
_dlclose = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(("dlclose", ctypes.CDLL(None)))


def _load(source: bytes, toolchain: Toolchain, uses_cache: bool) -> ctypes.CDLL:
    """Each program loads a copy of its own, so that it shares its globals with no other."""
    key = toolchain.key(source) if uses_cache else None
    cache = _cache.folder() if key else None
    cached = _cache.fetch(cache, key) if cache and key else None

    with tempfile.TemporaryDirectory(prefix="irc_mlir.") as folder:
        # The loader knows a library by its path, which a later temporary folder might have again.
        path = Path(folder, f"module{os.urandom(8).hex()}.so")
        if cached:
            path.write_bytes(cached)
        else:
            toolchain.build(source, path)

        try:
            library = ctypes.CDLL(str(path), os.RTLD_NOW)
        except OSError as error:
            advice = "; name the file or library that defines it in link=" if "symbol" in str(error) else ""
            raise BuildError(f"cannot load the module: {str(error).removeprefix(f'{path}: ')}{advice}") from None
        if cache and key and not cached:
            _cache.store(cache, key, path.read_bytes())
    return library


class Layer(NamedTuple):
    """A row of a profile. The figures are totals over its calls."""

    name: str
    source: str
    computes: str
    calls: int
    seconds: float
    operations: int


class _TimingRow(ctypes.Structure):
    _fields_ = [*((name, ctypes.c_char_p) for name in ("name", "source", "computes")),
                *((name, ctypes.c_uint64) for name in ("calls", "nanoseconds", "operations"))]


class _Image:
    """A module in memory, which lasts as long as any of its functions."""

    def __init__(self, translation: Translation, toolchain: Toolchain, uses_cache: bool) -> None:
        self.signatures: dict[str, Any] = json.loads(decode(translation.parts["signatures"]))
        if not self.signatures["functions"]:
            raise ValueError("the module has no public function that takes and gives only numbers, tensors and memrefs")
        if toolchain.has_threads and self.signatures["has_directives"]:
            raise ValueError("a module with ops of the omp dialect runs on one thread here, since a thread that failed "
                             "would leave the others waiting at a barrier; leave out threads=True, or use translate()")

        self.library = _load(translation.parts["source"], toolchain, uses_cache)
        self.thunks = (ctypes.c_void_p * len(self.signatures["functions"])).in_dll(self.library, "irc_thunks")
        self.lock = threading.Lock() if self.signatures["has_state"] or self.signatures["has_tasks"] else None
        self.has_abandoned_tasks = False
        self.report = translation.report if "report" in translation.parts else None
        if "weights" in translation.parts:
            self._hand_over(translation.weights)

        # OpenMP's threads outlive the call, and would crash if their library went with the module's.
        if not toolchain.has_threads:
            free_with(self, _dlclose, self.library._handle)

    def _hand_over(self, weights: bytes) -> None:
        """Large constants bypass the C compiler. A mapping gives them the alignment that they need."""
        self._weights = mmap.mmap(-1, len(weights), mmap.MAP_PRIVATE)
        self._weights.write(weights)
        set_weights = _SetWeights.in_dll(self.library, "irc_thunks_set_weights")
        address = ctypes.addressof(ctypes.c_char.from_buffer(self._weights))
        objection = set_weights(address, len(weights))
        if objection:
            raise BuildError(f"the module refused its weights: {decode(objection)}")


class Function:
    """A public function of a module. It gives None, its one result, or a tuple."""

    def __init__(self, image: _Image, number: int) -> None:
        signature = image.signatures["functions"][number]
        self.name: str = signature["name"]
        self.arguments, self.results = (
            tuple(Parameter(f"{part} {i} of @{self.name}", each, signature["has_signed_integers"])
                  for i, each in enumerate(signature[part + "s"]))
            for part in ("argument", "result"))

        self._image = image
        self._description = describe_function(image.thunks[number], image.signatures, self.arguments, self.results)
        self._address = ctypes.addressof(self._description)

    def _bind(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
        names = [parameter.name for parameter in self.arguments[len(arguments):]]
        for name in keywords:
            if name not in names:
                raise TypeError(f"{self!r} got an unexpected or repeated argument '{name}'")
        if len(arguments) > len(self.arguments) or len(keywords) != len(names):
            raise TypeError(f"{self!r} takes {len(self.arguments)} arguments, but got {len(arguments) + len(keywords)}")
        return (*arguments, *(keywords[name] for name in names))

    def _run(self, arguments: tuple[Any, ...]) -> Any:
        image = self._image
        if image.lock is None:
            return call_thunk(self._address, arguments)

        with image.lock:
            # Another call would resume them, on arguments that are gone.
            if image.has_abandoned_tasks:
                raise ExecutionError("an earlier call failed and left async tasks unfinished; compile the module again")
            try:
                return call_thunk(self._address, arguments)
            except ExecutionError:
                image.has_abandoned_tasks = image.signatures["has_tasks"]
                raise

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if keywords or len(arguments) != len(self.arguments):
            arguments = self._bind(arguments, keywords)
        results = self._run(arguments)
        return results[0] if len(results) == 1 else results or None

    def __reduce__(self) -> Any:
        raise TypeError("a compiled function cannot be pickled or copied; compile it again, which finds it cached")

    def __repr__(self) -> str:
        arguments = ", ".join(f"{each.name}: {each}" if each.name else str(each) for each in self.arguments)
        return f"@{self.name}({arguments}) -> ({', '.join(map(str, self.results))})"


class Program:
    """A compiled module. Calling it calls its entry; `program.name` and `program["name"]` give any public function."""

    def __init__(self, image: _Image, entry: str | None, source: object) -> None:
        self._image = image
        self._numbers = {each["name"]: number for number, each in enumerate(image.signatures["functions"])}
        self._functions: dict[str, Function] = {}

        if entry is None and ("main" in self._numbers or len(self._numbers) == 1):
            entry = "main" if "main" in self._numbers else next(iter(self._numbers))
        self._entry = None if entry is None else self[entry]

        self._trees: Callable[[tuple[Any, ...], dict[str, Any]], Any] | None = None
        if self._entry and _jax.is_staged(source):
            self._trees = _jax.Trees(source, self._entry._run, len(self._entry.arguments))

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if self._trees:
            return self._trees(arguments, keywords)
        if self._entry is None:
            raise TypeError(f"the module has no @main; call one of {', '.join(self)} by name, or pass entry=")
        return self._entry(*arguments, **keywords)

    def layer_report(self) -> str:
        """The table of the option `report`."""
        if self._image.report is None:
            raise ValueError("the program was not compiled with report=True")
        return self._image.report

    def layer_times(self, *, reset: bool = False) -> list[Layer]:
        """What the option `profile` has measured so far, with the slowest layer first."""
        library, count = self._image.library, ctypes.c_size_t()
        if not hasattr(library, "irc_profile_rows"):
            raise ValueError("the program was not compiled with profile=True")

        library.irc_profile_rows.restype = ctypes.POINTER(_TimingRow)
        rows = library.irc_profile_rows(ctypes.byref(count))[:count.value]
        layers = [Layer(decode(row.name), decode(row.source), decode(row.computes), row.calls, row.nanoseconds / 1e9,
                        row.operations) for row in rows]
        if reset:
            library.irc_profile_reset()
        return sorted(layers, key=lambda layer: -layer.seconds)

    def __getitem__(self, name: str) -> Function:
        if name not in self._numbers:
            raise KeyError(f"there is no public function @{name} that takes and gives only numbers, tensors and "
                           f"memrefs; the module has {', '.join(self)}")
        if name not in self._functions:
            self._functions[name] = Function(self._image, self._numbers[name])
        return self._functions[name]

    def __getattr__(self, name: str) -> Function:
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __iter__(self) -> Iterator[str]:
        """The names of the functions."""
        return iter(self._numbers)

    __reduce__ = Function.__reduce__

    def __repr__(self) -> str:
        return f"<Program {self._entry!r}>" if self._entry else f"<Program of {', '.join(self)}>"


def compile(source: object, *, entry: str | None = None, threads: bool = False, cc: Words | None = None,
            cflags: Words | None = None, link: Words = (), cache: bool = True, **options: Option) -> Program:
    """Compiles a module to machine code, and loads it.

    `source` and `options` are as for translate(). `entry` names the function that calling the program calls, if that is
    not @main or the only public one. `threads` turns on OpenMP. `cc` and `cflags` default to $CC and $CFLAGS, and
    `link` has the files and libraries that define the functions which the module only declares.
    """
    for name in _ONLY_FOR_TRANSLATE & options.keys():
        raise TypeError(f"compile() does not take '{name}'; translate() does")

    fixed: dict[str, Option] = {"thunks": True, "no_main": True, "header": False}
    if sys.byteorder == "little":
        fixed["weights"] = "weights.bin"
    translation = translate(source, **fixed, **options)
    return Program(_Image(translation, Toolchain(cc, cflags, link, threads), cache), entry, source)
