"""Builds a module's C as a shared library."""
import functools
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ._errors import BuildError

Words = str | Sequence[str]

DEFAULT_FLAGS = "-O3 -mcpu=native" if platform.machine() in ("aarch64", "arm64", "ppc64le") else "-O3 -march=native"

# A module's own functions must not be taken for those of the process that have the same names.
_LIBRARY_FLAGS = ["-shared", "-fPIC", *(["-undefined", "dynamic_lookup"] if sys.platform == "darwin"
                                        else ["-fno-semantic-interposition", "-Wl,-Bsymbolic"])]

# These go around the module's C. native/guard.h has the functions that they name.
_PROLOGUE = b"""\
#include <stddef.h>
#ifdef __GNUC__
__attribute__((malloc)) void *irc_python_malloc(size_t size);
#endif
#define IRC_MALLOC irc_python_malloc
#define IRC_FREE irc_python_free
#define IRC_FAIL irc_python_fail
#line 1
"""
_EPILOGUE = b"""
#ifdef _OPENMP
#ifdef __clang__
#error "threads need gcc: with clang's OpenMP, a failure on a thread could not be turned into an exception"
#endif
typedef void irc_parallel(void (*)(void *), void *, unsigned, unsigned);
irc_parallel __real_GOMP_parallel, __wrap_GOMP_parallel;
void irc_python_parallel(irc_parallel *, void (*)(void *), void *, unsigned, unsigned);
void __wrap_GOMP_parallel(void (*share)(void *), void *data, unsigned thread_count, unsigned flags) {
  irc_python_parallel(__real_GOMP_parallel, share, data, thread_count, flags);
}
#endif
"""

# The variables that change where a C compiler finds its parts.
_VARIABLES = ["CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "LD_RUN_PATH", "SDKROOT",
              "MACOSX_DEPLOYMENT_TARGET"]


def _split(words: Words) -> list[str]:
    return shlex.split(words) if isinstance(words, str) else [os.fspath(word) for word in words]


def _run(command: Sequence[str], text: bytes = b"") -> bytes:
    try:
        done = subprocess.run(command, input=text, capture_output=True)
    except OSError as error:
        raise BuildError(f"cannot run the C compiler '{command[0]}': {error.strerror}; set cc= or $CC") from None
    if done.returncode:
        raise BuildError(f"{shlex.join(command)} failed:\n{done.stderr.decode(errors='replace').rstrip()}")
    return done.stdout


@functools.cache
def _macros(command: tuple[str, ...], *circumstances: object) -> bytes:
    """They show the versions of the compiler and of libc, and what -march=native means on this processor."""
    return b"\n".join(sorted(_run([*command, "-E", "-dM", "-"], b"#include <stdlib.h>\n").splitlines()))


class Toolchain:
    def __init__(self, cc: Words | None, cflags: Words | None, link: Words, threads: bool) -> None:
        self._compiler = _split(cc or os.environ.get("CC", "").strip() or "cc")
        chosen = _split(os.environ.get("CFLAGS", "").strip() or DEFAULT_FLAGS if cflags is None else cflags)
        self._flags = ["-std=c99", *chosen, *["-fopenmp"] * threads]
        self._link = _split(link)
        self.has_threads = "-fopenmp" in self._compiler + self._flags

    def key(self, source: bytes) -> str | None:
        """A digest of all that decides the library's contents. None if that includes files of the user's."""
        if self._link or any(flag.startswith(("@", "-include", "-DIRC_CONFIG", "-fprofile", "-l")) or
                             os.path.isfile(flag) for flag in self._flags):
            return None

        programs = [os.stat(path) for path in map(shutil.which, self._compiler) if path]
        circumstances = (*((each.st_size, each.st_mtime_ns) for each in programs), *map(os.environ.get, _VARIABLES))
        command = (*self._compiler, *self._flags)
        digest = hashlib.sha256(repr((command, _LIBRARY_FLAGS, circumstances, platform.machine())).encode())
        for text in _macros(command, *circumstances), _PROLOGUE, _EPILOGUE, source:
            digest.update(text)
        return digest.hexdigest()

    def build(self, source: bytes, library: Path) -> None:
        file = library.with_suffix(".c")
        with file.open("wb") as output:
            output.writelines([_PROLOGUE, source, _EPILOGUE])
        guard = ["-Wl,--wrap=GOMP_parallel"] * self.has_threads
        _run([*self._compiler, *self._flags, *_LIBRARY_FLAGS, *guard, str(file), "-o", str(library), *self._link,
              "-lm"])
