"""The lists of values, ops and blocks that the IR shows."""
from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from ._context import Handle

T = TypeVar("T")


def chain(first: int | None, get_next: Any) -> list[int]:
    handles = []
    while first:
        handles.append(first)
        first = get_next(first)
    return handles


class ListView(Generic[T]):
    """A view of part of the IR, which follows its changes. A loop over it sees the items that it had at the start."""

    def __init__(self, owner: Handle) -> None:
        self._owner = owner

    def _raws(self) -> Sequence[int]:
        return _Indexed(self._count(), self._raw_at)

    def _count(self) -> int:
        raise NotImplementedError

    def _raw_at(self, index: int) -> int:
        raise NotImplementedError

    def _wrap(self, raw: int) -> T:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._raws())

    def __iter__(self) -> Iterator[T]:
        return map(self._wrap, list(self._raws()))

    def __getitem__(self, index: int | slice) -> Any:
        raws = self._raws()
        return ValueList(map(self._wrap, raws[index])) if isinstance(index, slice) else self._wrap(raws[index])

    def __add__(self, others: Iterable[T]) -> list[T]:
        return [*self, *others]

    def __repr__(self) -> str:
        return repr(list(self))


class _Indexed(Sequence[int]):
    def __init__(self, count: int, getter: Callable[[int], int]) -> None:
        self._range, self._getter = range(count), getter

    def __len__(self) -> int:
        return len(self._range)

    def __getitem__(self, index: Any) -> Any:
        chosen = self._range[index]
        return list(map(self._getter, chosen)) if isinstance(chosen, range) else self._getter(chosen)


class ValueList(list[Any]):
    @property
    def types(self) -> list[Any]:
        return [value.type for value in self]
