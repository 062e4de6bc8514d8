"""Libraries that were built before, each in a file that is named after its key.

An entry appears whole, by a rename, and is never changed. So processes need no lock: two that miss at once both build.
It ends with its own digest, so one that a crash has cut short is a miss.
"""
import contextlib
import hashlib
import os
import tempfile
import warnings
from pathlib import Path

MOST_BYTES = 1 << 30
_DIGEST_BYTES = hashlib.sha256().digest_size
_SUFFIX = ".irc"


def _is_private(status: os.stat_result) -> bool:
    return status.st_uid == os.geteuid() and not status.st_mode & 0o022


def folder() -> Path | None:
    """None, with a warning, if it cannot be made, or if another user could put code in it."""
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    path = Path(os.environ.get("IRC_CACHE_DIR") or os.path.join(base, "irc_mlir"))
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _is_private(path.stat()):
            return path
        reason = "another user can write to it"
    except OSError as error:
        reason = str(error.strerror)
    warnings.warn(f"builds are not cached in {path}: {reason}; set IRC_CACHE_DIR", RuntimeWarning, stacklevel=2)
    return None


def fetch(cache: Path, key: str) -> bytes | None:
    try:
        with (cache / (key + _SUFFIX)).open("rb") as file:
            if not _is_private(os.fstat(file.fileno())):
                return None
            contents = file.read()
            with contextlib.suppress(OSError):
                os.utime(file.fileno())
    except OSError:
        return None

    library, digest = contents[:-_DIGEST_BYTES], contents[-_DIGEST_BYTES:]
    return library if hashlib.sha256(library).digest() == digest else None


def _evict(cache: Path) -> None:
    """Removes the entries that were used longest ago."""
    entries = []
    for path in cache.glob("*" + _SUFFIX):
        with contextlib.suppress(FileNotFoundError):
            status = path.stat()
            entries.append((status.st_mtime, status.st_size, path))

    total = 0
    for _, size, path in sorted(entries, reverse=True):
        total += size
        if total > MOST_BYTES:
            path.unlink(missing_ok=True)


def store(cache: Path, key: str, library: bytes) -> None:
    """A full or read-only disk only costs the next process a build."""
    with contextlib.suppress(OSError):
        # With the suffix, what a killed process leaves behind is evicted in its turn.
        descriptor, name = tempfile.mkstemp(_SUFFIX, dir=cache)
        try:
            with open(descriptor, "wb") as file:
                file.writelines([library, hashlib.sha256(library).digest()])
            os.replace(name, cache / (key + _SUFFIX))
        finally:
            Path(name).unlink(missing_ok=True)
        _evict(cache)
