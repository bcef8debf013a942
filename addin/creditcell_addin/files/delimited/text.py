"""A text file's bytes: whether they are gzipped, how they are encoded, and how many there are."""

import codecs
import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, cast

from charset_normalizer import from_bytes
from isal import igzip, isal_zlib

from creditcell.errors import CreditcellError

LONGEST_LINE = 4 << 20
MOST_EXPANSION = 300
"""Real tables shrink by up to about 50 times when they are gzipped."""

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_UTF_16_MARKS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive: unpack it, or end its name with .xlsx",
    b"\xd0\xcf\x11\xe0": "an old or encrypted workbook: end its name with .xls or .xlsx",
    b"PAR1\x15": "Parquet: end its name with .parquet",
}


@dataclass(frozen=True)
class TextFile:
    path: Path
    gzipped: bool
    encoding: str
    size: int
    lines: int
    """Roughly: good enough for limits and for a progress bar."""

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        """The text with its own line ends, and with its byte order mark if it has one."""
        with _bytes_of(self.path, self.gzipped) as file:
            yield io.TextIOWrapper(file, self.encoding, newline="")


def examine(path: Path) -> TextFile:
    """Read the file through once, so that a damaged one is refused before any work is done."""
    with _bytes_of(path, gzipped=False) as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    size = lines = 0
    sample = b""
    with _bytes_of(path, gzipped) as file:
        for block in iter(lambda: file.read(1 << 20) + file.readline(LONGEST_LINE), b""):
            if not size:
                _refuse_other_formats(path, block)
                sample = block[:2] if block[:2] in _UTF_16_MARKS else b""
            size += len(block)
            lines += block.count(b"\n") or block.count(b"\r")
            if len(block) - max(map(block.rfind, b"\r\n")) > LONGEST_LINE:
                raise CreditcellError(f"{path} has a line of over 4 MB, so it is not a table.")
            if size > max(64 << 20, MOST_EXPANSION * path.stat().st_size):
                raise CreditcellError(
                    f"{path} unpacks to over {MOST_EXPANSION} times its size: "
                    "if it really is a table, unpack it first."
                )
            # The first letter beyond ASCII may come late, and only that shows the encoding.
            if not sample and not block.isascii():
                sample = b"".join(islice((x for x in io.BytesIO(block) if not x.isascii()), 200))
    return TextFile(path, gzipped, _encoding(path, sample), size, lines + 1)


def _refuse_other_formats(path: Path, start: bytes) -> None:
    for signature, what in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise CreditcellError(f"{path} is not CSV but {what}.")
    if start.removeprefix(codecs.BOM_UTF8).lstrip()[:5].lower() in (b"<html", b"<!doc", b"<?xml"):
        raise CreditcellError(f"{path} is not CSV but a web page or XML: save it as CSV.")
    # Further down, a fixed-width export may pad its texts with null characters.
    if b"\0" in start[:1024].splitlines()[0] and start[:2] not in _UTF_16_MARKS:
        raise _not_text(path)


def _encoding(path: Path, sample: bytes) -> str:
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf)
    possible = {name for match in matches for name in match.could_be_from_charset}
    name = next((name for name in _ENCODINGS if name in possible), None)
    if name is None:
        raise _not_text(path)
    return _UTF_16_MARKS.get(sample, name)


def _not_text(path: Path) -> CreditcellError:
    return CreditcellError(
        f"{path} is not all text in UTF-8, Windows-1252, or UTF-16 with a byte order mark: "
        "save it as CSV UTF-8."
    )


@contextmanager
def _bytes_of(path: Path, gzipped: bool) -> Iterator[IO[bytes]]:
    try:
        with igzip.open(path) if gzipped else path.open("rb") as file:  # type: ignore[no-untyped-call]
            yield cast(IO[bytes], file)
    except UnicodeDecodeError:
        raise _not_text(path) from None
    except (EOFError, igzip.BadGzipFile, isal_zlib.error):  # type: ignore[misc]
        raise CreditcellError(f"{path} is truncated or damaged: get a whole copy.") from None
    except OSError as error:
        raise CreditcellError(f"{path} cannot be read: {error.strerror}.") from None
