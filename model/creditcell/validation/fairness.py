"""How decisions and PDs fall on protected groups, and which inputs stand in for those groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creditcell.arrays import Floats, Indices, Mask
from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.table import Table
from creditcell.training.columns import Column, read_column
from creditcell.training.protected import protected_by_name, protected_by_values
from creditcell.training.settings import Wishes
from creditcell.validation.bands import tally
from creditcell.validation.calibration import Groups
from creditcell.validation.findings import AMBER_P, Finding, Light, light_of
from creditcell.validation.groupings import Grouping, segments_of
from creditcell.validation.master_scale import rise_z
from creditcell.validation.ranking import normal_tail
from creditcell.validation.sample import Sample
from creditcell.validation.words import Words
from creditcell.wording import listed, percent

FOUR_FIFTHS = 0.8
FEWEST_IN_GROUP = 30
STRONG_STAND_IN = 0.5
_AGES = (25, 35, 50, 62)
_APPROVED_WITHOUT_POLICY = 0.75


@dataclass(frozen=True)
class Attribute:
    """One protected column. A figure is NaN for a group that is too small to judge."""

    grouping: Grouping
    groups: Groups
    approved: Floats
    has_outcomes: bool
    stand_ins: list[tuple[str, float]]
    """Each input's association with the groups (Cramér's V), strongest first."""

    @property
    def approval_rate(self) -> Floats:
        return self.approved / self.groups.rows

    @cached_property
    def _judged(self) -> Mask:
        blank = np.array(self.grouping.labels) == "blank"
        judged: Mask = (self.groups.rows >= FEWEST_IN_GROUP) & ~blank
        return judged

    @cached_property
    def reference(self) -> int:
        """The most approved of the groups that hold a twentieth of the borrowers."""
        large = self._judged & (self.groups.shares >= 0.05)
        return int(np.where(large, self.approval_rate, -1).argmax())

    @property
    def approval_ratio(self) -> Floats:
        best = self.approval_rate[self.reference]
        return np.where(self._judged, self.approval_rate / (best or np.nan), np.nan)

    @cached_property
    def approval_lights(self) -> list[Light]:
        rows, best = self.groups.rows, [self.reference]
        gaps = rise_z(rows, self.approved, rows[best], self.approved[best])
        return [
            Light.GREY if np.isnan(ratio)
            else Light.AMBER if ratio < FOUR_FIFTHS and normal_tail(z) < AMBER_P
            else Light.GREEN
            for ratio, z in zip(self.approval_ratio, gaps)
        ]  # fmt: skip

    @cached_property
    def overstated(self) -> Floats:
        """Expected over actual defaults, with the level of all groups together taken out."""
        return self._levelled.expected / np.maximum(self.groups.defaults, 0.5)

    @cached_property
    def _levelled(self) -> Groups:
        level = self.groups.pooled().ratio
        return Groups(self.groups.rows, self.groups.defaults, self.groups.expected * level)

    @cached_property
    def calibration_lights(self) -> list[Light]:
        tests = np.count_nonzero(self._judged)
        judged = self._judged & (self._levelled.expected >= 5)
        return [
            light_of(p * tests, size, amber=1.25, red=1.75) if enough else Light.GREY
            for p, size, enough in zip(1 - self._levelled.jeffreys, self.overstated, judged)
        ]

    def named(self, place: int) -> str:
        return f"{self.grouping.name} {self.grouping.labels[place]}"


@dataclass(frozen=True)
class Fairness:
    attributes: list[Attribute]
    rule: str
    """Who counts as approved, in words."""
    in_model: list[str]
    words: Words

    def findings(self) -> Iterator[Finding]:
        if not self.attributes:
            return
        yield Finding(self.words("Approval by group"), *self._judge_approval())
        if self.attributes[0].has_outcomes:
            yield Finding(self.words("PDs by group"), *self._judge_calibration())
        yield Finding("Stand-ins", *self._judge_stand_ins())

    def _judge_approval(self) -> tuple[Light, str]:
        judged = sorted(
            (one.approval_ratio[place], light, one.named(place))
            for one in self.attributes
            for place, light in enumerate(one.approval_lights)
            if light != Light.GREY
        )
        if len(judged) < 2:
            return Light.GREY, "No two groups are large enough to compare."
        low = [f"{name} ({percent(ratio)})" for ratio, light, name in judged if light > Light.GREEN]
        if low:
            return Light.AMBER, (
                f"{self.words('Approved')} at under four fifths of the best-placed group's rate: "
                f"{listed(low, most=3)}."
            )
        return Light.GREEN, (
            "No group falls clearly under four fifths of the best-placed group's rate; "
            f"the lowest is {judged[0][2]} ({percent(judged[0][0])})."
        )

    def _judge_calibration(self) -> tuple[Light, str]:
        judged = [
            (light, f"{one.named(place)} ({one.overstated[place]:.1f} times)")
            for one in self.attributes
            for place, light in enumerate(one.calibration_lights)
        ]
        light = max(light for light, _ in judged)
        if light == Light.GREY:
            return light, self.words("There are too few defaults to compare the groups' PDs.")
        if light == Light.GREEN:
            return light, self.words(
                "No group's PDs overstate its defaults clearly more than others' do."
            )
        names = listed((name for light, name in judged if light > Light.GREEN), most=3)
        start = self.words("Compared with other borrowers, PDs overstate the defaults of")
        return light, f"{start} {names}."

    def _judge_stand_ins(self) -> tuple[Light, str]:
        if self.in_model:
            return Light.AMBER, f"Protected, and allowed into the model: {listed(self.in_model)}."
        pairs = sorted(
            (-strength, f"{name} for {one.grouping.name} ({strength:.2f})")
            for one in self.attributes
            for name, strength in one.stand_ins
        )
        start = "No protected column is an input"
        if strong := [pair for strength, pair in pairs if -strength >= STRONG_STAND_IN]:
            return Light.AMBER, f"{start}, but some inputs stand in: {listed(strong, most=3)}."
        return Light.GREEN, f"{start}, and none has a close stand-in; the closest is {pairs[0][1]}."


def assess_fairness(
    sample: Sample,
    lent_pds: Floats,
    tested: tuple[Floats, Floats] | None = None,
    also: Sequence[str] = (),
) -> Fairness:
    """`tested` holds the PDs and outcomes to compare, and `also` names more protected columns."""
    columns = list(_protected_columns(sample.table, also))
    approved, rule = approvals(sample, lent_pds)
    pds, bad = tested or (lent_pds, np.zeros(len(lent_pds)))
    bands = [spread.places(row) for spread, row in zip(sample.baseline.inputs, sample.values)]
    attributes = []
    for column in columns:
        grouping = segments_of(column, _AGES if _in_years(column) else None).of_rows(sample.used)
        if len(grouping.labels) < 2:
            continue
        strengths = (association(grouping.places, places, sample.weights) for places in bands)
        attributes.append(
            Attribute(
                grouping,
                Groups.of(grouping.places, 0, pds, bad, sample.weights),
                np.bincount(grouping.places, sample.weights * approved) * 1.0,
                tested is not None,
                sorted(zip(sample.model.input_names, strengths), key=lambda pair: -pair[1]),
            )
        )
    inputs = set(map(heading_key, sample.model.input_names))
    in_model = [column.name for column in columns if heading_key(column.name) in inputs]
    return Fairness(attributes, rule, in_model, sample.words)


def approvals(sample: Sample, pds: Floats) -> tuple[Mask, str]:
    scale = sample.results.scale
    if sample.is_response:
        least = sample.model.calibration.threshold
        return pds >= least, f"Selected means a probability of {percent(least)} or more."
    if scale.has_policy:
        approves = np.array([grade.decision == "Approve" for grade in scale.grades])
        return approves[scale.places(pds)], "Approved means in a grade that the policy approves."
    distinct, rows = tally(pds, sample.weights)
    cut_off = distinct[np.abs(rows.cumsum() / rows.sum() - _APPROVED_WITHOUT_POLICY).argmin()]
    return pds <= cut_off, (
        f"There is no policy, so about the safest {percent(_APPROVED_WITHOUT_POLICY)} count as "
        f"approved: PDs up to {percent(cut_off)}."
    )


def association(one: Indices, other: Indices, weights: Floats) -> float:
    """Cramér's V, less what chance adds to it (Bergsma, 2013): 0 for no link, 1 for a full one."""
    width = int(other.max()) + 1
    table = np.bincount(one * width + other, weights, (int(one.max()) + 1) * width)
    table = table.reshape(-1, width)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    rows, freedom = table.sum(), np.array(table.shape) - 1
    if rows <= max(table.shape) or not freedom.all():
        return 0.0
    phi_squared = (table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum() - 1
    excess = max(phi_squared - freedom.prod() / (rows - 1), 0)
    return float(np.sqrt(excess / (freedom - freedom**2 / (rows - 1)).min()))


def _protected_columns(table: Table, also: Sequence[str]) -> Iterator[Column]:
    asked = set(map(table.find, also))
    for place, (heading, cells) in enumerate(zip(table.headings, table.columns)):
        if place in asked or protected_by_name(heading):
            try:
                yield read_column(table, place, Wishes())
            except CreditcellError:  # Ambiguous birth dates must not stop a report on the model.
                if place in asked:
                    raise
        elif heading and 1 < len({cell for cell in cells[:1000] if isinstance(cell, str)}) <= 20:
            column = read_column(table, place, Wishes(category=True))
            if protected_by_values(column):
                yield column


def _in_years(column: Column) -> bool:
    filled = column.values[np.isfinite(column.values)]
    is_age = column.kind == "number" and protected_by_name(column.name) == "age"
    return is_age and len(np.unique(filled)) > 12 and bool(18 <= np.median(filled) <= 90)
