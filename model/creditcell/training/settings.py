"""Everything that a user can tell training."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from itertools import pairwise
from numbers import Integral
from typing import Any, Literal

from creditcell.errors import CreditcellError
from creditcell.frozen import require
from creditcell.headings import find_columns
from creditcell.inputs import MOST_CODES, MOST_INPUTS
from creditcell.points import PointsScale
from creditcell.ratings import DEFAULT_SCALE, RatingScale
from creditcell.table import Table
from creditcell.training.kinds import KINDS as FITTED_KINDS
from creditcell.training.kinds import kinds_for
from creditcell.values.categories import read_category
from creditcell.values.dates import read_date
from creditcell.values.numbers import read_number
from creditcell.wording import listed, quoted

KINDS = (*FITTED_KINDS, "auto")
Direction = Literal["safer", "riskier"]
MOST_EDGES = 49
_OPTIONS = {"categories": "--category", "directions": "--direction", "groups": "--group"}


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
    scale: RatingScale | Literal["fitted"] = DEFAULT_SCALE
    default_rate: float | None = None
    definition: str | None = None
    horizon: str | None = None
    name: str | None = None
    folds: int = 5
    groups: Mapping[str, Sequence[Sequence[Any]]] = field(default_factory=dict)
    max_inputs: int | None = None
    borrower: str | None = None
    date: str | None = None
    rebalance: float | None = None
    payments: Collection[str] = ()
    behind: float | None = None
    window: int | None = None
    response: bool = False
    cut_off: float | None = None

    def __post_init__(self) -> None:
        require(self.kind in KINDS, f"The kind of model must be {listed(KINDS, 99, 'or')}.")
        require(self.folds in (0, *range(2, 11)), "Use 2 to 10 folds, or 0 for none.")
        require(self.folds or self.kind != "auto", "Comparing kinds needs 2 to 10 folds.")
        require(
            self.kind == "scorecard" or not (self.edges or self.groups),
            "Only a scorecard takes bins of your own: leave out --kind, or the edges and groups.",
        )
        require(
            not self.directions or self.kind in (*kinds_for(True), "auto"),
            f"A {self.kind} model cannot keep to a direction: choose "
            f"{listed(kinds_for(True), last='or')} with --kind, or leave out --direction.",
        )
        for option, count in (("--max-inputs", self.max_inputs), ("--window", self.window)):
            require(
                count is None or (isinstance(count, Integral) and 1 <= count <= MOST_INPUTS),
                f"{option} must be a whole number from 1 to {MOST_INPUTS:,}.",
            )
        require(
            self.rebalance is None or self.rebalance >= 1,
            "--rebalance is the most good rows to keep for each bad one: give 1 or more.",
        )
        if as_list(self.payments):
            require(
                self.behind is not None and self.behind > 0,
                "Say with --behind how far behind is a default: such as 90 days, or 3 payments.",
            )
        else:
            require(self.behind is self.window is None, "--behind and --window need --payments.")
        require(
            isinstance(self.scale, RatingScale) or (self.scale == "fitted" and self.folds),
            'The scale is a RatingScale, or "fitted", which needs 2 to 10 folds.',
        )
        require(self.response or self.cut_off is None, "--cut-off needs --response.")

    @property
    def fits(self) -> int:
        """How many times a model is fitted: to all rows, and with some held out."""
        return 1 + (min(self.folds, 1) if self.date else self.folds)


def settings_of(given: Mapping[str, Any]) -> Settings:
    known = [one.name for one in fields(Settings)]
    for name in given:
        near = "".join(f" Did you mean {one}?" for one in get_close_matches(name, known, 1))
        require(name in known, f"Training has no setting {quoted(name)}.{near}")
    return Settings(**given)


def as_options(settings: Settings) -> Iterator[tuple[str, str]]:
    """What differs from the defaults, as command-line options. A flag's value is empty."""
    usual = Settings()
    for name in (one.name for one in fields(Settings)):
        value, option = getattr(settings, name), _OPTIONS.get(name, "--" + name.replace("_", "-"))
        if name == "weights" and not isinstance(value, str | None):
            yield option, "(given in Python)"
        elif name == "scale":
            yield from [(option, value if value == "fitted" else "(the model's own)")] * (
                value != usual.scale
            )
        elif name == "points":
            written = _joined([value.score, value.odds, value.pdo])
            yield from [(option, written)] * (value != usual.points)
        elif name == "groups":
            yield from ((option, f"{key}={_joined(g)}") for key in value for g in value[key])
        elif isinstance(value, Mapping):
            yield from ((option, f"{key}={_joined(own)}") for key, own in value.items())
        elif name == "response":
            yield from [(option, "")] * bool(value)
        elif as_list(value) != as_list(getattr(usual, name)):
            yield from ((option, _written(one)) for one in as_list(value))


def _written(value: Any) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _joined(values: Any) -> str:
    texts = list(map(_written, as_list(values)))
    # Semicolons let a value hold a comma.
    return "".join(f"{t};" for t in texts) if any("," in t for t in texts) else ",".join(texts)


@dataclass(frozen=True)
class Wishes:
    """What the user asked for one column."""

    excluded: bool = False
    allowed: bool = False
    category: bool = False
    direction: Direction | None = None
    edges: tuple[float, ...] | None = None
    special: tuple[float, ...] | None = None
    groups: tuple[tuple[str, ...], ...] | None = None
    """In lower case."""

    @property
    def is_binned(self) -> bool:
        """Whether the user set its bins, which also secures it a place on the card."""
        return bool(self.edges or self.groups)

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
    note("special", {name: _codes(name, codes) for name, codes in settings.special.items()})
    note("groups", {name: _groups(name, groups) for name, groups in settings.groups.items()})
    return [Wishes(**wishes) for wishes in asked]


def as_list(values: Any) -> list[Any]:
    """One value, or several."""
    if values is None:
        return []
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def _groups(name: str, groups: Any) -> tuple[tuple[str, ...], ...]:
    keys = [{(read_category(one) or "").lower() for one in as_list(group)} for group in groups]
    require(
        sum(map(len, keys)) == len(set().union(*keys)) and len(keys) <= 100,
        f"Put each category of {quoted(name)} in one of at most 100 groups.",
    )
    return tuple(tuple(sorted(group)) for group in keys)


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


def _codes(name: str, values: Any) -> tuple[float, ...]:
    codes = _numbers(name, values)
    require(len(codes) <= MOST_CODES, f"Give {quoted(name)} at most {MOST_CODES} special codes.")
    return codes


def _edges(name: str, values: Any) -> tuple[float, ...]:
    edges = _numbers(name, values)
    require(
        1 <= len(edges) <= MOST_EDGES and all(low < high for low, high in pairwise(edges)),
        f"Give {quoted(name)} 1 to {MOST_EDGES} edges, in rising order.",
    )
    return edges
