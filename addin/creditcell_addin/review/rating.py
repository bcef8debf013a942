"""From the model's results to final ratings. A refresh and an audit both come through here."""

import datetime as dt
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creditcell.arrays import Floats, Indices, Objects
from creditcell.ratings import RatingScale
from creditcell.results import POLICY_HEADINGS, REASONS, Results
from creditcell.validation.migration import grade_places
from creditcell_addin.lending.columns import (
    CHANGE,
    DEFAULT_GRADES,
    EXPECTED_LOSS,
    FINAL_PD,
    FINAL_RATING,
    IN_DEFAULT,
    OVERRIDE,
    PREVIOUS_RATING,
    UNTIL,
)
from creditcell_addin.review.identifiers import Identifiers, key_of
from creditcell_addin.review.overrides import Override
from creditcell_addin.review.standing import Standing

UPGRADE, DOWNGRADE, NEW = "▲ Upgrade", "▼ Downgrade", "New"
FORMATS = {FINAL_PD: "0.00%", EXPECTED_LOSS: "#,##0"}
HOLDS, NOT_IN_BOOK = "Holds", "Not in book"


def grades_of(scale: RatingScale) -> list[str]:
    """The scale's grades, and last the one for default: D, unless the scale has its own D."""
    names = [grade.name for grade in scale.grades]
    taken = {name.lower() for name in names}
    return [*names, next((one for one in DEFAULT_GRADES if one.lower() not in taken), IN_DEFAULT)]


@dataclass(frozen=True)
class Previous:
    """The book at the previous date."""

    as_of: dt.date
    identifiers: Identifiers
    rating: Objects
    pd: Floats
    exposure: Floats
    model: str
    scale: RatingScale


@dataclass(frozen=True)
class Review:
    as_of: dt.date
    results: Results
    identifiers: Identifiers
    standing: Standing
    overrides: Sequence[Override]
    previous: Previous | None

    @cached_property
    def grades(self) -> list[str]:
        return grades_of(self.results.scale)

    @property
    def default_place(self) -> int:
        return len(self.grades) - 1

    @cached_property
    def _names(self) -> Objects:
        """A place of -1 stands for no grade."""
        return np.array([*self.grades, ""], dtype=object)

    @cached_property
    def model_places(self) -> Indices:
        places = np.where(self.results.unscored, -1, self.results.scale.places(self.results.pd))
        return np.where(self.standing.default != "", self.default_place, places)

    @cached_property
    def override_rows(self) -> Indices:
        return self.identifiers.find([key_of(one.borrower) for one in self.overrides])

    @cached_property
    def override_states(self) -> list[str]:
        states = []
        for override, row in zip(self.overrides, self.override_rows.tolist()):
            if override.expiry < self.as_of:
                states.append("Expired")
            elif row < 0:
                states.append(NOT_IN_BOOK)
            else:
                states.append("In default" if self.standing.default[row] else HOLDS)
        return states

    @cached_property
    def overridden(self) -> dict[int, Override]:
        every = zip(self.override_rows.tolist(), self.overrides, self.override_states)
        return {row: override for row, override, state in every if state == HOLDS}

    @cached_property
    def places(self) -> Indices:
        """Each borrower's final grade."""
        places = self.model_places.copy()
        for row, override in self.overridden.items():
            places[row] = self.grades.index(override.grade)
        return places

    @cached_property
    def pd(self) -> Floats:
        """The model's PD, or that of the middle of the grade to which an override moved it."""
        pd = self.results.pd.copy()
        bounds = [grade.pd_up_to for grade in self.results.scale.grades]
        middles = [math.sqrt(low * high) for low, high in zip([bounds[0] / 4, *bounds], bounds)]
        moved = (self.places != self.model_places) | (self.places == self.default_place)
        pd[moved] = np.array([*middles, 1.0])[self.places[moved]]
        return pd

    @cached_property
    def exposure(self) -> Floats:
        """A blank counts as nothing owed."""
        given = self.standing.exposure
        return np.zeros(len(self.places)) if given is None else np.nan_to_num(given)

    @cached_property
    def expected_loss(self) -> Floats:
        loss: Floats = self.pd * self.standing.lgd * np.maximum(self.exposure, 0)
        return loss

    @cached_property
    def earlier_rows(self) -> Indices:
        """Each borrower's row at the previous date, or -1."""
        earlier = self.previous.identifiers if self.previous else Identifiers([])
        return earlier.find(self.identifiers.keys)

    @cached_property
    def earlier_places(self) -> Indices:
        """On today's scale. A grade that has since gone is placed by the PD that it had."""
        if not self.previous:
            return self.earlier_rows
        pd = self.previous.pd
        by_name = grade_places(self.previous.rating, self.grades)
        by_pd = np.where(np.isnan(pd), -1, self.results.scale.places(pd))
        places = np.where(pd == 1, self.default_place, np.where(by_name < 0, by_pd, by_name))
        return np.append(places, -1)[self.earlier_rows]

    @cached_property
    def notches(self) -> Indices:
        """How many grades each borrower has fallen."""
        known = (self.earlier_places >= 0) & (self.places >= 0)
        return np.where(known, self.places - self.earlier_places, 0)

    @cached_property
    def new(self) -> Indices:
        return np.flatnonzero((self.earlier_rows < 0) & bool(self.previous))

    @cached_property
    def departed(self) -> Indices:
        """Rows of the previous book."""
        count = len(self.previous.rating) if self.previous else 0
        return np.flatnonzero(np.bincount(self.earlier_rows + 1, minlength=count + 1)[1:] == 0)

    @cached_property
    def breaches(self) -> Indices:
        """The borrowers who owe more than their final grade's limit, the largest excess first."""
        excess = self.exposure - self.columns.get("Limit", np.nan)
        rows = np.flatnonzero(excess > 0)
        return rows[np.argsort(-excess[rows], kind="stable")]

    @cached_property
    def columns(self) -> dict[str, Objects]:
        columns = {heading: cells.copy() for heading, cells in self.results.columns().items()}
        in_default = self.standing.default != ""
        columns["Rating"] = self._names[self.model_places]
        columns["PD"][in_default], columns["Score"][in_default] = 1.0, np.nan
        for heading in (*REASONS, "Note"):
            columns[heading][in_default] = ""
        columns[REASONS[0]][in_default] = IN_DEFAULT + self.standing.default[in_default]
        if self.results.scale.has_policy:
            decided = np.union1d(np.flatnonzero(in_default), [*self.overridden]).astype(np.intp)
            for heading, on_default in zip(POLICY_HEADINGS, ("Decline", None, None)):
                terms = [getattr(one, heading.lower()) for one in self.results.scale.grades]
                by_grade = np.array([*terms, on_default], dtype=columns[heading].dtype)
                columns[heading][decided] = by_grade[self.places[decided]]

        earlier = np.append(self.previous.rating if self.previous else [], "").astype(object)
        change = np.array(["", DOWNGRADE, UPGRADE], dtype=object)[np.sign(self.notches)]
        change[self.new] = NEW
        override = np.full(len(change), "", dtype=object)
        for row, one in self.overridden.items():
            override[row] = f"{one.grade}{UNTIL}{one.expiry}"
        columns |= {
            PREVIOUS_RATING: earlier[self.earlier_rows],
            FINAL_RATING: self._names[self.places],
            CHANGE: change,
            OVERRIDE: override,
            FINAL_PD: self.pd,
        }
        if self.standing.exposure is not None:
            columns[EXPECTED_LOSS] = self.expected_loss
        return columns
