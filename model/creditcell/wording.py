"""Numbers and lists as they read in a sentence."""

from collections.abc import Iterable, Sequence


def figure(value: float) -> str:
    """A number in full, with no digit added or lost.

    >>> figure(20000.0), figure(0.011), figure(-1234.5)
    ('20,000', '0.011', '-1,234.5')
    """
    return f"{value + 0.0:,.15g}"


def percent(share: float) -> str:
    """
    >>> percent(0.3), percent(0.00764), percent(1)
    ('30%', '0.764%', '100%')
    """
    return f"{share * 100:.3g}%"


def counted(count: float, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], most: int = 8, last: str = "and") -> str:
    """
    >>> listed("abc"), listed("abcde", most=2), listed("ab", last="or")
    ('a, b and c', 'a, b and 3 more', 'a or b')
    """
    shown = list(items)
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return f" {last} ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)


def quoted(text: object) -> str:
    """A user's text on one short line, in quotation marks."""
    line = " ".join(str(text).split())
    return f'"{line if len(line) <= 80 else line[:77] + "..."}"'


def aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """Rows as lines of text, with each column set to the left (<) or the right (>).

    >>> aligned([("a", "1"), ("bcd", "20")], "<>")
    ['a     1', 'bcd  20']
    """
    widths = [max(len(row[place]) for row in rows) for place in range(len(sides))]
    return [
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths)).rstrip()
        for row in rows
    ]
