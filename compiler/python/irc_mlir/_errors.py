"""The package's exceptions."""
import enum
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Position(NamedTuple):
    """A place in a file. Lines and columns count from 1."""

    filename: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.filename}:{self.line}:{self.column}"


class DiagnosticSeverity(enum.Enum):
    ERROR = 0
    NOTE = 1
    REMARK = 2


@dataclass
class DiagnosticInfo:
    severity: DiagnosticSeverity
    location: Position | None
    message: str
    text: str  # All of it, as the irc command would print it.
    notes: list["DiagnosticInfo"] = field(default_factory=list)


class Error(Exception):
    """The base of the exceptions below."""


class MLIRError(Error):
    """irc refused the input, or a change to the IR. `message` and `location` are those of the first error."""

    def __init__(self, error_diagnostics: Sequence[DiagnosticInfo]) -> None:
        super().__init__(error_diagnostics)
        self.error_diagnostics = list(error_diagnostics)
        self.message = error_diagnostics[0].message
        self.location = error_diagnostics[0].location

    def __str__(self) -> str:
        return "".join(each.text for error in self.error_diagnostics for each in (error, *error.notes)).rstrip()


class BuildError(Error):
    """The C compiler could not be run, or its output could not be built or loaded."""


class ExecutionError(Error):
    """A compiled function failed an assertion or a check."""


class OutOfMemoryError(ExecutionError, MemoryError):
    """A compiled function could not allocate a buffer."""
