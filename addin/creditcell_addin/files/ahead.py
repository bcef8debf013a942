"""Unpacking and packing the pieces of a file on another core, while this one works on them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

_QUEUED = 4


def ahead(pieces: Iterator[str]) -> Iterator[str]:
    with ThreadPoolExecutor(1) as pool:
        coming = deque(pool.submit(next, pieces, "") for _ in range(_QUEUED))
        while piece := coming.popleft().result():
            coming.append(pool.submit(next, pieces, ""))
            yield piece


def behind(write: Callable[[bytes], object], pieces: Iterable[bytes]) -> None:
    with ThreadPoolExecutor(1) as pool:
        going: deque[Future[object]] = deque()
        for piece in pieces:
            going.append(pool.submit(write, piece))
            if len(going) > _QUEUED:
                going.popleft().result()
        for written in going:
            written.result()
