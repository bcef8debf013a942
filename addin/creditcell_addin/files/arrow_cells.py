"""Arrow's columns as cells, without a Python object for each row where that can be avoided."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from creditcell.arrays import Floats, Mask, Objects
from creditcell.values.cells import CellError, Cells, Coded
from creditcell.values.numbers import DecimalMark

EITHER_WAY = r"(^|[^\d.,])[1-9]\d{0,2}[.,]\d{3}($|[^\d.,])"
"""Finds digits such as 1,200, whose mark may be a decimal or a thousands separator."""

_EXACT_DIGITS = 15
# A leading zero or a sixteenth digit marks an identifier, which must keep its text.
_PLAIN = rf"^-?(0|[1-9]\d{{0,{_EXACT_DIGITS - 1}}})([.,]\d+)?([eE][-+]\d\d)?$"
_PLAIN_EITHER_WAY = r"^-?[1-9]\d{0,2}[.,]\d{3}$"


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return str(kind).removeprefix("large_").startswith(("string", "binary"))


def as_text(column: pa.Array) -> pa.Array | None:
    """A column of text, however it is stored, as plain strings. None for any other column."""
    if not is_text(column.type):
        return None
    try:
        return column if column.type == pa.string() else column.cast(pa.large_string())
    except pa.ArrowInvalid:
        return None


def matches(texts: pa.Array, pattern: str) -> Mask:
    found = pc.match_substring_regex(texts, pattern).fill_null(False)
    return np.asarray(found.to_numpy(zero_copy_only=False))


def cells_of(column: pa.Array) -> Cells:
    """Numbers as floats, and anything else as its distinct values and their places."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        values = cells_of(pa.concat_arrays([column.dictionary, pa.nulls(1, kind.value_type)]))
        places = column.indices.cast(pa.int32()).fill_null(len(values) - 1).to_numpy()
        return Coded(values[:], places) if isinstance(values, Coded) else np.take(values, places)
    if pa.types.is_float16(kind) or pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        # Widening a float32 would move 0.011 to the other side of an edge at 0.011.
        return cells_of(column.cast(pa.string()).cast(pa.float64()))
    if pa.types.is_floating(kind) or pa.types.is_null(kind) or _has_short_integers(column):
        return np.asarray(column.cast(pa.float64()).to_numpy(zero_copy_only=False))
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.date32(), safe=False)
    try:
        coded = column.dictionary_encode("encode")
        distinct = coded.dictionary if (texts := as_text(coded.dictionary)) is None else texts
        values = np.fromiter(distinct.to_pylist(), object, len(distinct))
    except (pa.ArrowNotImplementedError, OverflowError):
        valid = column.is_valid().to_numpy(zero_copy_only=False).astype(np.intp)
        return Coded(np.array([None, CellError(str(kind))]), valid)
    return Coded(values, coded.indices.to_numpy())


def _has_short_integers(column: pa.Array) -> bool:
    if not pa.types.is_integer(column.type):
        return False
    return all(abs(end or 0) < 10**_EXACT_DIGITS for end in pc.min_max(column).as_py().values())


def mostly_numbers(texts: pa.Array) -> bool:
    """Judged by a sample, so this may choose a column's form but never its meaning."""
    sample = texts[:200]
    return bool(2 * matches(sample, _PLAIN + "|^$").sum() > len(sample))


def numbers_of(texts: pa.Array, decimal: Callable[[], DecimalMark | None]) -> Objects:
    """Floats if every text is a plain number or empty; otherwise the rest stay text among them.

    `decimal` is asked only if a number such as 1.200 turns up.
    """
    texts = texts.fill_null("")
    if (quick := _bare_numbers(texts, decimal)) is not None:
        return quick
    plain = matches(texts, _PLAIN)
    spelled = texts
    if (either := matches(texts, _PLAIN_EITHER_WAY)).any():
        if mark := decimal():
            ungrouped = pc.replace_substring(texts, ".,".replace(mark, ""), "")
            spelled = pc.if_else(either, ungrouped, texts)
        else:
            plain = plain & ~either
    spelled = pc.if_else(plain, pc.replace_substring(spelled, ",", "."), None)
    numbers: Objects = spelled.cast(pa.float64()).to_numpy(zero_copy_only=False)
    rest = ~plain & (pc.binary_length(texts).to_numpy() > 0)
    if rest.any():
        numbers = numbers.astype(object)
        numbers[rest] = cells_of(texts.filter(rest))[:]
    return numbers


def _bare_numbers(texts: pa.Array, decimal: Callable[[], DecimalMark | None]) -> Floats | None:
    """The usual case, judged from the bytes: a pattern for each text costs five times as much."""
    if texts.type != pa.string() or not len(texts):
        return None
    _, offsets, letters = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32)[texts.offset :][: len(texts) + 1]
    written = letters[bounds[0] : bounds[-1]].to_pybytes()
    mark = "," if b"," in written else "."
    others = written.translate(None, b"-0123456789" + mark.encode())
    if others and len(others) != written.count(b"e-"):
        return None
    padded = np.frombuffer(b"    " + written + b"  ", np.uint8)
    starts, ends, lengths = bounds[:-1] - bounds[0], bounds[1:] - bounds[0], np.diff(bounds)
    first, second, fourth_last = padded[4:].take(starts), padded[5:].take(starts), padded.take(ends)
    if ((first == ord("0")) & (second != ord(mark)) & (lengths > 1)).any():
        return None
    spelled = pc.replace_substring(texts, ",", ".") if mark == "," else texts
    try:
        spelled = spelled if lengths.all() else pc.if_else(lengths > 0, spelled, None)
        numbers: Floats = spelled.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    if (np.abs(numbers) >= 10**_EXACT_DIGITS).any():
        return None
    either = (fourth_last == ord(mark)) & (first != ord("0"))
    doubtful = either.any() and matches(texts.filter(either), _PLAIN_EITHER_WAY).any()
    return None if doubtful and decimal() != mark else numbers
