"""Standard SQL, laid out to be read."""

from collections.abc import Callable, Iterable, Sequence

Step = dict[str, str]
"""Working columns by name. Each may use those of the steps before."""

BREAK = "\0"
"""Stands for a line end of our own, so that indenting leaves those in a user's text alone."""

_TERMS_AT_ONCE = 25


def indented(sql: str) -> str:
    return sql.replace(BREAK, BREAK + "  ")


def case(branches: Iterable[tuple[str, str]], otherwise: str) -> str:
    lines = [f"WHEN {condition} THEN {value}" for condition, value in branches]
    if not lines:
        return otherwise
    return indented(BREAK.join(["CASE", *lines, f"ELSE {otherwise}"])) + BREAK + "END"


def total(terms: Sequence[str]) -> str:
    return f"{BREAK}+ ".join(_grouped(terms, lambda some: f"({indented(total(some))})"))


def joined(texts: Sequence[str]) -> str:
    return indented(f"CONCAT({BREAK}" + f",{BREAK}".join(["''", *_grouped(texts, joined)])) + ")"


def _grouped(terms: Sequence[str], combine: Callable[[Sequence[str]], str]) -> Sequence[str]:
    """Databases limit the depth of an expression, and the arguments of a function."""
    while len(terms) > _TERMS_AT_ONCE:
        starts = range(0, len(terms), _TERMS_AT_ONCE)
        terms = [combine(terms[start : start + _TERMS_AT_ONCE]) for start in starts]
    return terms


def select(columns: Iterable[str]) -> str:
    return indented("SELECT" + BREAK + f",{BREAK}".join(columns))


def bracketed(sql: str) -> str:
    return indented("(" + BREAK + sql) + BREAK + ")"


def finished(sql: str) -> str:
    return sql.replace(BREAK, "\n")
