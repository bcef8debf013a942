"""Reading and writing a file's pieces on another core. Arrow, NumPy and isal let go of the lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_QUEUED = 2


def ahead(pieces: Iterator[T]) -> Iterator[T]:
    """The same pieces, each made while the caller works on those before."""
    with ThreadPoolExecutor(1) as pool:
        coming = deque(pool.submit(next, pieces, None) for _ in range(_QUEUED))
        while (piece := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, pieces, None))
            yield piece


def behind(write: Callable[[T], object], pieces: Iterable[T]) -> None:
    """Write each piece, in order, while the next is being made."""
    with ThreadPoolExecutor(1) as pool:
        going: deque[Future[object]] = deque()
        for piece in pieces:
            going.append(pool.submit(write, piece))
            if len(going) > _QUEUED:
                going.popleft().result()
        for written in going:
            written.result()
