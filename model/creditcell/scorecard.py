"""The frozen scorecard: bins of each input, and their points."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from creditcell.arrays import Floats, Indices, Objects
from creditcell.frozen import Frozen, require
from creditcell.inputs import CategoryInput, Input, NumberInput
from creditcell.points import EXACT
from creditcell.slots import Slots, cuts_at
from creditcell.wording import listed


class _Bin(Frozen, frozen=True, kw_only=True, omit_defaults=True):
    points: float
    rows: float
    defaults: float


class RangeBin(_Bin, frozen=True, tag="range"):
    """Numbers from `start`, inclusive, to the next bin's start. The first bin has no start."""

    start: float | None = None


class CodeBin(_Bin, frozen=True, tag="code"):
    code: float


class CategoryBin(_Bin, frozen=True, tag="categories"):
    values: tuple[str, ...] = ()
    others: bool = False
    """Whether the categories that the model does not know belong here."""


class BlankBin(_Bin, frozen=True, tag="blank"):
    pass


Bin = RangeBin | CodeBin | CategoryBin | BlankBin


class Term(Frozen, frozen=True):
    """One input's bins: ranges and then codes, or else categories; and the blank's bin last."""

    input: str
    average: float
    """The points of the average borrower in training, from which reasons are measured."""
    bins: tuple[Bin, ...]

    @property
    def edges(self) -> list[float]:
        return [b.start for b in self.bins if isinstance(b, RangeBin) and b.start is not None]

    def check(self, input_: Input) -> None:
        kinds = [type(bin_) for bin_ in self.bins]
        if isinstance(input_, NumberInput):
            codes = [bin_.code for bin_ in self.bins if isinstance(bin_, CodeBin)]
            sound = (
                kinds == [RangeBin] * (len(self.edges) + 1) + [CodeBin] * len(codes) + [BlankBin]
                and getattr(self.bins[0], "start", 0) is None
                and all(low < high for low, high in pairwise(self.edges))
                and len(set(codes)) == len(codes)
                and set(input_.codes) <= set(codes)
            )
        else:
            groups = [bin_ for bin_ in self.bins if isinstance(bin_, CategoryBin)]
            sound = (
                kinds == [CategoryBin] * len(groups) + [BlankBin]
                and sum(group.others for group in groups) == 1
                and sorted(v for group in groups for v in group.values) == sorted(input_.categories)
            )
        require(sound, f"the bins of {self.input} do not give each value exactly one place")
        points = [self.average, *(bin_.points for bin_ in self.bins)]
        require(max(map(abs, points)) < 1e9, f"{self.input} has absurd points")

    def labels(self, input_: Input, most: int = 8) -> list[str]:
        """What each bin holds, in words."""
        ends = [*self.edges, None]
        labels = []
        for place, bin_ in enumerate(self.bins):
            if isinstance(bin_, CategoryBin):
                others = ["any other"] if bin_.others else []
                labels.append(listed([*others, *bin_.values], most, last="or"))
            elif isinstance(bin_, BlankBin) or isinstance(input_, CategoryInput):
                labels.append("blank")
            elif isinstance(bin_, CodeBin):
                labels.append(f"code {input_.written(bin_.code)}")
            else:
                labels.append(input_.range_label(bin_.start, ends[place]))
        return labels

    def reasons(self, input_: Input) -> list[str]:
        """The reason given to a borrower whom each bin costs points."""
        ranges = self.bins[: len(self.edges) + 1]
        best = max(range(len(ranges)), key=lambda place: ranges[place].points)
        reasons = []
        for place, (bin_, label) in enumerate(zip(self.bins, self.labels(input_))):
            if isinstance(bin_, CategoryBin):
                label = "a rare or new value"
            elif isinstance(bin_, RangeBin) and place != best:
                sides = ("early", "late") if getattr(input_, "dates", False) else ("low", "high")
                label = f"{sides[place > best]} ({label})"
            reasons.append(f"{input_.label} is {label}")
        return reasons


class Scorecard(Frozen, frozen=True, tag="scorecard", tag_field="form"):
    base_points: float
    terms: tuple[Term, ...]

    def check(self, inputs: Sequence[Input]) -> None:
        names = [input_.name for input_ in inputs]
        require(names == [term.input for term in self.terms], "its scorecard and its inputs differ")
        require(abs(self.base_points) < 1e9, "its base points are absurd")
        for term, input_ in zip(self.terms, inputs):
            term.check(input_)


def slots_of(term: Term, input_: Input) -> tuple[list[float], list[int], list[str]]:
    """Cut an input's readable values into slots, each with one bin and one reason.

    Returns each slot's lowest value, bin and reason. A special code is a slot one number wide,
    and a category's value is its place in the input's list.
    """
    reasons = term.reasons(input_)
    if isinstance(input_, CategoryInput):
        groups = [bin_ for bin_ in term.bins if isinstance(bin_, CategoryBin)]
        bin_of = {value: place for place, group in enumerate(groups) for value in group.values}
        others = next(place for place, group in enumerate(groups) if group.others)
        return (
            [-math.inf, *range(len(input_.categories))],
            [others, *map(bin_of.__getitem__, input_.categories)],
            [reasons[others], *(f"{input_.label} is {name}" for name in input_.categories)],
        )
    codes = {b.code: place for place, b in enumerate(term.bins) if isinstance(b, CodeBin)}
    edges = term.edges
    starts = [-math.inf, *cuts_at(edges, codes)]
    bins = [codes.get(start, bisect_right(edges, start)) for start in starts]
    return starts, bins, [reasons[place] for place in bins]


class Lookup:
    """A scorecard laid out in flat arrays, so that one search an input finds everything."""

    def __init__(self, card: Scorecard, inputs: Sequence[Input]) -> None:
        self.card = card
        self.average = round(card.base_points + sum(term.average for term in card.terms), EXACT)
        self._laid_out: list[tuple[float, float, str, int]] = []
        cuts = []
        for term, input_ in zip(card.terms, inputs):
            starts, bins, reasons = slots_of(term, input_)
            cuts.append(starts[1:])
            blank = len(term.bins) - 1
            slots = [*zip(bins, reasons), (None, ""), (blank, term.reasons(input_)[blank])]
            for place, reason in slots:
                points = np.nan if place is None else term.bins[place].points
                self._laid_out.append((points, term.average, reason, place or 0))
        self.slots = Slots(cuts).find
        self.points = np.array([slot[0] for slot in self._laid_out])
        self.gains = np.round(self.points - [slot[1] for slot in self._laid_out], EXACT)
        self.reasons = np.array([slot[2] for slot in self._laid_out], dtype=object)
        self.bins = np.array([slot[3] for slot in self._laid_out])

    def gains_at(self, slots: Indices) -> Floats:
        gains: Floats = self.gains.take(slots)
        return gains

    def total(self, slots: Indices) -> Floats:
        total: Floats = self.points.take(slots).sum(axis=0) + self.card.base_points
        return total.round(EXACT)

    @cached_property
    def _ranks(self) -> tuple[Objects, Indices]:
        """The reasons of slots that cost points, costliest first, and each slot's place there."""
        costly = np.flatnonzero(self.gains < 0)
        costly = costly[np.argsort(self.gains[costly], kind="stable")]
        ranks = np.full(len(self.gains), len(costly), dtype=np.int32)
        ranks[costly] = np.arange(len(costly))
        return np.append(self.reasons[costly], ""), ranks

    def top_reasons(self, slots: Indices, count: int) -> tuple[Objects, Indices]:
        """Texts, and `count` rows of places among them, costliest first; the last text is empty.

        A tie goes to the earlier input.
        """
        texts, ranks = self._ranks
        top = np.full((count, slots.shape[1]), len(texts) - 1)
        top[: len(slots)] = np.sort(ranks.take(slots.T), axis=1)[:, :count].T
        return texts, top
