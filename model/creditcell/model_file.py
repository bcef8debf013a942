"""The model file: one versioned JSON document."""

import codecs
import re
from pathlib import Path
from textwrap import shorten
from typing import TypeVar

import msgspec

from creditcell.atomic import replacing
from creditcell.errors import CreditcellError

FORMAT = "creditcell model"
VERSION = 1
MAX_BYTES = 64 << 20

T = TypeVar("T")

# An object or list with no object inside it. Text holds no raw line break, so none can match.
_INNERMOST = re.compile(rb"[{\[]\n(?:(?! *[}\]],?\n)[^\n]*(?<![{\[])\n)+ *[}\]]")


def encode(model: object) -> bytes:
    """Indented JSON, with each bin, input, grade and list of numbers on a line of its own."""
    document = {"format": FORMAT, "version": VERSION, **msgspec.to_builtins(model)}
    text = msgspec.json.format(msgspec.json.encode(document), indent=2)
    text = _INNERMOST.sub(_on_one_line, text) + b"\n"
    if len(text) > MAX_BYTES:
        raise CreditcellError(
            f"The model is over {MAX_BYTES >> 20} MB, too large to store: train it with fewer "
            "inputs (--max-inputs) or another kind."
        )
    return text


def _on_one_line(match: re.Match[bytes]) -> bytes:
    first, *inner, last = (line.strip() for line in match[0].split(b"\n"))
    line = first + b" ".join(inner) + last
    return line if len(line) <= 140 or b'"' not in line else match[0]


def decode(data: bytes, kind: type[T], source: str) -> T:
    # Parts stay text until the version is known, so no stray JSON file is ever built in memory.
    try:
        parts = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=dict[str, msgspec.Raw])
    except msgspec.ValidationError:
        parts = {}
    except (ValueError, RecursionError):
        raise CreditcellError(
            f"{source} is not a model file, or is damaged: it is not complete JSON in UTF-8."
        ) from None
    name, version = (bytes(parts.pop(key, b"")) for key in ("format", "version"))
    if name != msgspec.json.encode(FORMAT):
        raise CreditcellError(
            f"{source} is not a creditcell model: make one with creditcell train."
        )
    if not re.fullmatch(rb"[1-9]\d{0,5}", version):
        raise CreditcellError(f"{source} is damaged: it has no valid format version.")
    if int(version) > VERSION:
        raise CreditcellError(
            f"{source} comes from a newer release (format version {int(version)}): "
            "upgrade creditcell."
        )
    try:
        return msgspec.json.decode(msgspec.json.encode(parts), type=kind)
    except ValueError as error:
        fault = shorten(str(error), 300, placeholder="...").rstrip(".")
        raise CreditcellError(
            f"{source} is damaged, so restore it or train again: {fault}."
        ) from None


def read(path: Path, kind: type[T]) -> T:
    try:
        if not path.is_file():
            raise CreditcellError(f"There is no model file at {path}.")
        if path.stat().st_size > MAX_BYTES:
            raise CreditcellError(f"{path} is over {MAX_BYTES >> 20} MB, too large for a model.")
        return decode(path.read_bytes(), kind, str(path))
    except OSError as error:
        raise CreditcellError(f"{path} cannot be read: {error.strerror}.") from None


def write(model: object, path: Path) -> None:
    text = encode(model)
    with replacing(path) as file:
        file.write(text)
