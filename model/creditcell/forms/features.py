"""Frozen preparation: a feature is one finite number worked out from one input."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Protocol, Self

import numpy as np
from msgspec.structs import replace

from creditcell.arrays import Floats, Indices
from creditcell.frozen import Frozen, require
from creditcell.inputs import MOST_CODES
from creditcell.slots import Slots, cuts_at

LARGEST = 1e9
"""No value or weight of a form reaches this, so that no sum of them can overflow."""


class Source(Protocol):
    """A model's input or a training column. A category's value is its place in `categories`."""

    @property
    def name(self) -> str: ...
    @property
    def categories(self) -> tuple[str, ...]: ...


def require_moderate(numbers: Iterable[float], owner: str) -> None:
    require(all(abs(number) < LARGEST for number in numbers), f"{owner} has absurd values")


class _Feature(Frozen, frozen=True, kw_only=True, omit_defaults=True):
    input: str
    values: tuple[float, ...]
    blank: float


class _OfNumber(_Feature, frozen=True, kw_only=True):
    codes: tuple[tuple[float, float], ...] = ()
    """Special codes, each with its own value."""

    def _check(self, places: tuple[float, ...], more_values: int) -> None:
        require(
            all(low < high for low, high in pairwise(places))
            and len(self.values) == len(places) + more_values > 0
            and len(dict(self.codes)) == len(self.codes),
            f"a feature of {self.input} does not give each number exactly one value",
        )
        require(len(self.codes) <= MOST_CODES, f"{self.input} has over {MOST_CODES} special codes")
        require_moderate([*self.values, self.blank, *dict(self.codes).values()], self.input)

    def _with_exceptions(self, ordinary: Floats, numbers: Floats) -> Floats:
        for code, value in self.codes:
            ordinary[numbers == code] = value
        ordinary[~np.isfinite(numbers)] = self.blank
        return ordinary

    def scaled(self, factor: float, shift: float) -> Self:
        return replace(
            self,
            values=tuple(value * factor + shift for value in self.values),
            blank=self.blank * factor + shift,
            codes=tuple((code, value * factor + shift) for code, value in self.codes),
        )


class Steps(_OfNumber, frozen=True, kw_only=True, tag="steps"):
    """The first value below the first edge, and the next value from each edge, inclusive."""

    edges: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        self._check(self.edges, 1)

    def cuts(self, _: Source) -> list[float]:
        return cuts_at(self.edges, dict(self.codes))

    def at(self, numbers: Floats, _: Source) -> Floats:
        places = np.searchsorted(self.edges, numbers, "right")
        return self._with_exceptions(np.array(self.values, dtype=float)[places], numbers)


class Curve(_OfNumber, frozen=True, kw_only=True, tag="curve"):
    """Straight lines between the values at the knots; flat before the first and after the last."""

    knots: tuple[float, ...]

    def __post_init__(self) -> None:
        self._check(self.knots, 0)
        gaps = (high - low for low, high in pairwise(self.knots))
        require(all(1e-200 < gap < 1e300 for gap in gaps), f"{self.input} has absurd knots")

    def cuts(self, _: Source) -> list[float]:
        return cuts_at(self.knots, dict(self.codes))

    def at(self, numbers: Floats, _: Source) -> Floats:
        return self._with_exceptions(np.interp(numbers, self.knots, self.values), numbers)

    def slope_from(self, numbers: Floats) -> Floats:
        slopes = np.concatenate([[0], np.diff(self.values) / np.diff(self.knots), [0]])
        found: Floats = slopes[np.searchsorted(self.knots, numbers, "right")]
        return found


class Levels(_Feature, frozen=True, kw_only=True, tag="levels"):
    """A value for each of some categories, and `others` for the rest, known or new."""

    categories: tuple[str, ...]
    others: float

    def __post_init__(self) -> None:
        require(
            len(set(self.categories)) == len(self.categories) == len(self.values),
            f"a feature of {self.input} does not give each category exactly one value",
        )
        require_moderate([*self.values, self.blank, self.others], self.input)

    def cuts(self, source: Source) -> list[float]:
        return list(range(len(source.categories)))

    def at(self, places: Floats, source: Source) -> Floats:
        own = dict(zip(self.categories, self.values))
        table = [self.blank, self.others, *(own.get(c, self.others) for c in source.categories)]
        known = (places >= 0) & (places < len(source.categories))
        found = np.where(known, places + 2, np.isfinite(places)).astype(np.intp)
        return np.array(table, dtype=float)[found]

    def scaled(self, factor: float, shift: float) -> Self:
        *values, blank, others = (
            v * factor + shift for v in (*self.values, self.blank, self.others)
        )
        return replace(self, values=tuple(values), blank=blank, others=others)


Feature = Steps | Curve | Levels


class Preparation:
    """Features laid out by the slots of their inputs, so that each input is searched once."""

    def __init__(self, features: Sequence[Feature], sources: Sequence[Source]) -> None:
        place_of = {source.name: place for place, source in enumerate(sources)}
        self.owners = np.array([place_of[feature.input] for feature in features], dtype=np.intp)
        """The place of each feature's input."""
        cuts: list[set[float]] = [set() for _ in sources]
        for feature, owner in zip(features, self.owners):
            cuts[owner].update(feature.cuts(sources[owner]))
        self.slots = Slots([sorted(own) or [0.0] for own in cuts])

        examples = [self.slots.examples(owner) for owner in self.owners]
        self.levels = [f.at(x, sources[o]) for f, x, o in zip(features, examples, self.owners)]
        """Each feature's value at the start of each of its input's slots."""
        self._levels = np.concatenate([[], *self.levels])
        sizes = np.array([len(levels) for levels in self.levels], dtype=np.intp)
        self._shifts = (sizes.cumsum() - sizes)[:, None] - self.slots.firsts[self.owners]
        self._slopes = None
        if any(isinstance(feature, Curve) for feature in features):
            self._starts = np.nan_to_num(np.concatenate(examples), posinf=0).clip(-1e300, 1e300)
            self._slopes = np.concatenate(
                [
                    feature.slope_from(own) if isinstance(feature, Curve) else np.zeros(len(own))
                    for feature, own in zip(features, examples)
                ]
            )

    def places(self, values: Floats) -> Indices:
        """For each feature, where each row stands among all the `levels` laid end to end."""
        places: Indices = self.slots.find(values)[self.owners] + self._shifts
        return places

    def apply(self, values: Floats) -> Floats:
        """A row for each feature, given a row for each input."""
        slots = self.places(values)
        features = self._levels.take(slots)
        if self._slopes is not None:
            numbers = np.where(np.isfinite(values), values, 0).clip(-1e300, 1e300)[self.owners]
            features += self._slopes.take(slots) * (numbers - self._starts.take(slots))
        return features

    def by_input(self, parts: Floats) -> Floats:
        """Sum a row for each feature into a row for each input."""
        sums = np.zeros((len(self.slots.firsts), parts.shape[1]))
        for owner, part in zip(self.owners.tolist(), parts):
            sums[owner] += part
        return sums
