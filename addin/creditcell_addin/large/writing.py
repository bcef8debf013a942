"""Writing a file of results: whole or not at all, and from a source that held still."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from isal import igzip

from creditcell.atomic import replacing
from creditcell.errors import CreditcellError


@contextmanager
def writing(output: Path, source: Path) -> Iterator[BinaryIO]:
    """Start this before reading `source`. A name that ends with .gz gives a gzipped file."""
    before = _stamp(source)
    with replacing(output) as file:
        if output.suffix.lower() == ".gz":
            with igzip.IGzipFile(output.stem, "wb", fileobj=file, mtime=0) as packed:  # type: ignore[no-untyped-call]
                yield cast(BinaryIO, packed)
        else:
            yield file
        if _stamp(source) != before:
            raise CreditcellError(f"{source} was changed while it was being scored: run again.")


def _stamp(path: Path) -> tuple[int, ...]:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return ()
