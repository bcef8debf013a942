"""Everything that a user can tell training."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

from creditcell.errors import CreditcellError
from creditcell.frozen import require
from creditcell.headings import find_columns
from creditcell.points import PointsScale
from creditcell.ratings import DEFAULT_SCALE, RatingScale
from creditcell.table import Table
from creditcell.values.dates import read_date
from creditcell.values.numbers import read_number
from creditcell.wording import listed, quoted

KINDS = ("scorecard",)
Direction = Literal["safer", "riskier"]
MOST_EDGES = 49


@dataclass(frozen=True)
class Settings:
    """Each is described in docs/training.md."""

    kind: str = "scorecard"
    bad: Any = None
    good: Any = None
    exclude: Collection[str] = ()
    allow: Collection[str] = ()
    categories: Collection[str] = ()
    weights: str | Iterable[float] | None = None
    directions: Mapping[str, Direction] = field(default_factory=dict)
    edges: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    special: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    points: PointsScale = field(default_factory=PointsScale)
    scale: RatingScale = DEFAULT_SCALE
    default_rate: float | None = None
    definition: str | None = None
    horizon: str | None = None
    name: str | None = None
    folds: int = 5

    def __post_init__(self) -> None:
        require(self.kind in KINDS, f"The kind of model must be {listed(KINDS, last='or')}.")
        require(self.folds == 0 or 2 <= self.folds <= 10, "Use 2 to 10 folds, or 0 for none.")


@dataclass(frozen=True)
class Wishes:
    """What the user asked for one column."""

    excluded: bool = False
    allowed: bool = False
    category: bool = False
    direction: Direction | None = None
    edges: tuple[float, ...] | None = None
    special: tuple[float, ...] | None = None

    @property
    def needs_numbers(self) -> bool:
        return bool(self.direction or self.edges or self.special)


def wishes_by_column(settings: Settings, table: Table) -> list[Wishes]:
    asked: list[dict[str, Any]] = [{} for _ in table.headings]

    def note(wish: str, values: Mapping[str, Any]) -> None:
        names = tuple(map(str, values))
        for place, value in zip(find_columns(names, table.headings), values.values()):
            asked[place][wish] = value

    note("excluded", dict.fromkeys(as_list(settings.exclude), True))
    note("allowed", dict.fromkeys(as_list(settings.allow), True))
    note("category", dict.fromkeys(as_list(settings.categories), True))
    note("direction", {name: _direction(name, way) for name, way in settings.directions.items()})
    note("edges", {name: _edges(name, edges) for name, edges in settings.edges.items()})
    note("special", {name: _numbers(name, codes) for name, codes in settings.special.items()})
    return [Wishes(**wishes) for wishes in asked]


def as_list(values: Any) -> list[Any]:
    """One value, or several."""
    if values is None:
        return []
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def _direction(name: str, way: str) -> str:
    require(
        way in ("safer", "riskier"),
        f"The direction of {quoted(name)} says what a higher value is: safer or riskier.",
    )
    return way


def _numbers(name: str, values: Any) -> tuple[float, ...]:
    numbers = []
    for value in as_list(values):
        number = read_number(value, ".")
        numbers.append(number if math.isfinite(number) else read_date(value))
        if not math.isfinite(numbers[-1]):
            raise CreditcellError(f"{quoted(value)}, given for {quoted(name)}, is not a number.")
    return tuple(numbers)


def _edges(name: str, values: Any) -> tuple[float, ...]:
    edges = _numbers(name, values)
    require(
        1 <= len(edges) <= MOST_EDGES and all(low < high for low, high in pairwise(edges)),
        f"Give {quoted(name)} 1 to {MOST_EDGES} edges, in rising order.",
    )
    return edges
