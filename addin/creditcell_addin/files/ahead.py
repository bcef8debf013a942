"""Unpacking the next piece of a file on another core, while this one is worked on."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor


def ahead(pieces: Iterator[str]) -> Iterator[str]:
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, pieces, "")
        while piece := coming.result():
            coming = pool.submit(next, pieces, "")
            yield piece
