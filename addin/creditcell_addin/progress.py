"""A progress bar on the terminal, for work that lasts more than a moment."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float], object]


def unseen(amount: float) -> None:
    """An `Advance` for when nobody is watching."""


@contextmanager
def progress(label: str, total: float) -> Iterator[Advance]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield unseen
        return
    from tqdm import tqdm

    look = "{desc} {percentage:3.0f}% {bar:30} {elapsed}"
    with tqdm(desc=label, total=total, bar_format=look, leave=False) as bar:
        yield bar.update
