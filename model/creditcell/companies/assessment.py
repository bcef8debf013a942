"""A company's rating: the model's PD, and each step from there to the final grade."""

import datetime as dt
import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from creditcell.companies.accounts import WINDOW, Accounts
from creditcell.companies.facts import read_fact
from creditcell.companies.features import feature_columns, nowc_falls, table_of_columns
from creditcell.companies.items import ITEMS, spoken
from creditcell.companies.judgement import Company, Finding, findings, size_tests
from creditcell.companies.limit import Limit, no_limit, suggest_limit
from creditcell.companies.notching import notch, notched
from creditcell.companies.ratios import Figures
from creditcell.companies.reasons import reasons_of
from creditcell.companies.rules import DEFAULT_RULES, Rules
from creditcell.companies.units import Unit
from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.results import REASONS, Results
from creditcell.values.cells import is_blank
from creditcell.values.dates import date_of
from creditcell.wording import counted, listed

if TYPE_CHECKING:
    from pandas import DataFrame

RATED, ADVISORY, CHALLENGED, UNRATED = "Rated", "Credit Advisory", "Credit Challenged", "Not rated"
DEFAULT_GRADE = "D"
_NO_LIMIT = no_limit("No limit is suggested without a rating")
_FIGURES = ("revenue", "total_assets", "equity", "tangible_net_worth", "nowc", "nowc_cover")
_SHOWN = {
    "NOWC": "nowc",
    "NOWC cover": "nowc_cover",
    "Current ratio": "current_ratio",
    "Liabilities to assets": "liabilities_to_assets",
    "Altman Z''": "z_general",
}


class Step(NamedTuple):
    name: str
    finding: str
    notches: int | None
    """Down the scale. None for the model, and for what was not assessed."""
    pd: float
    rating: str

    @property
    def outcome(self) -> str:
        return f"{self.finding} ({notched(self.notches)})" if self.notches else self.finding


@dataclass(frozen=True)
class Assessment:
    """One company's. If it could not be rated, `faults` says why, and its PD is NaN."""

    name: str
    year: int
    year_end: dt.date
    unit: Unit
    status: str = UNRATED
    trail: tuple[Step, ...] = ()
    provisional: bool = False
    reasons: tuple[str, ...] = ()
    limit: Limit = _NO_LIMIT
    notes: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()

    @property
    def pd(self) -> float:
        return self.trail[-1].pd if self.trail else math.nan

    @property
    def rating(self) -> str:
        return self.trail[-1].rating if self.trail else ""

    @property
    def model_pd(self) -> float:
        return self.trail[0].pd if self.trail else math.nan

    @property
    def model_rating(self) -> str:
        return self.trail[0].rating if self.trail else ""

    @property
    def adjustments(self) -> list[Step]:
        """The steps that moved the rating or the status."""
        steps = self.trail[1:]
        return [one for one in steps if one.notches or one.pd == 1 or ADVISORY in one.finding]

    @property
    def not_assessed(self) -> list[str]:
        return [step.name for step in self.trail[1:] if step.notches is None and step.pd < 1]

    @property
    def headline(self) -> str:
        if not self.trail:
            return UNRATED
        status = "" if self.status == RATED else f", {self.status}"
        return f"{'Provisional rating' if self.provisional else 'Rating'} {self.rating}{status}"


class Assessments(Sequence[Assessment]):
    """The assessment of each company's latest year."""

    def __init__(
        self,
        accounts: Accounts,
        model: Model,
        as_of: dt.date,
        rules: Rules = DEFAULT_RULES,
        scale: RatingScale | None = None,
    ) -> None:
        if model.development.response:
            raise CreditcellError(f"{model.name} predicts a response, so it cannot rate companies.")
        self.accounts, self.model, self.as_of, self.rules = accounts, model, as_of, rules
        self.figures = Figures(accounts)
        self.scale = scale or model.scale
        self._bounds = [grade.pd_up_to for grade in self.scale.grades]
        rows = accounts.latest
        features = {n: v[rows] for n, v in feature_columns(self.figures, model.input_names).items()}
        results = Results(model, table_of_columns(features))
        self._explained = results, np.array(list(features.values()))
        columns = {key: self.figures[key] for key in _FIGURES}
        columns["nowc_falls"] = nowc_falls(self.figures)
        self._all = [
            self._assess(number, row, dict(zip(columns, figures)), pd, reasons, note)
            for number, (row, figures, pd, reasons, note) in enumerate(
                zip(
                    rows.tolist(),
                    zip(*(values[rows].tolist() for values in columns.values())),
                    results.pd.tolist(),
                    reasons_of(*self._explained),
                    results.notes.tolist(),
                )
            )
        ]

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, place: Any) -> Any:
        return self._all[place]

    @property
    def strengths(self) -> list[tuple[str, ...]]:
        """For each company, the inputs that count most in its favour."""
        return reasons_of(*self._explained, against=False)

    @property
    def unrated(self) -> int:
        return sum(one.status == UNRATED for one in self._all)

    def _assess(
        self,
        number: int,
        row: int,
        figures: dict[str, float],
        pd: float,
        reasons: tuple[str, ...],
        note: str,
    ) -> Assessment:
        accounts = self.accounts
        end = date_of(accounts.ends[row])
        faults = list(accounts.faults.get(row, ()))
        facts = self._facts(number, row, faults)
        unit = Unit(facts.get("unit"), facts.get("currency")).otherwise(accounts.unit)
        company = Company(
            facts, figures, unit, _months(end, self.as_of), int(accounts.run[row]) + 1
        )
        name = (not accounts.portfolio and facts.get("company")) or accounts.names[number]
        unrated = Assessment(name, int(accounts.year[row]), end, unit)
        found: list[Finding] = []
        try:
            found = list(findings(company, self.rules))
        except CreditcellError as error:
            faults.append(str(error))
        if math.isnan(pd) and not faults:
            faults.append(f"{note}.")
        notes = list(self._notes(row))
        if any(one.default for one in found):
            # Accounts that cannot be read do not hide a default.
            steps = [Step(f.name, f.text, None, 1.0, DEFAULT_GRADE) for f in found if f.default]
            before = [Step("Model", "The accounts were not rated", None, math.nan, "")]
            before = before if faults else list(self._trail(pd, row, found))
            return replace(
                unrated,
                status=CHALLENGED,
                trail=(*before, *steps),
                limit=no_limit("No credit for a company in default", 0.0),
                notes=(*faults, *notes),
            )
        if faults:
            return replace(unrated, faults=tuple(faults), notes=tuple(notes))
        trail = list(self._trail(pd, row, found))
        below, untested = size_tests(company, self.rules)
        sizes = [f"{ADVISORY}: {listed(below)}"] if below else []
        sizes += [f"Not assessed: {listed(untested)}"] if untested else []
        text = ". ".join(sizes) or "Above every threshold"
        trail.append(Step("Size", text, None if untested and not below else 0, *trail[-1][3:]))
        return replace(
            unrated,
            status=ADVISORY if below else RATED,
            trail=tuple(trail),
            provisional=math.isnan(figures["nowc"]),
            reasons=reasons,
            limit=suggest_limit(company, trail[-1].pd, bool(below), self.rules),
            notes=(*notes, f"{note}.") if note else tuple(notes),
        )

    def _facts(self, number: int, row: int, faults: list[str]) -> dict[str, Any]:
        """A portfolio's column outranks a fact given for all. For one company, the user does."""
        accounts = self.accounts
        first = int(accounts.latest[number - 1]) + 1 if number else 0
        own: dict[str, Any] = {}
        for key, cells in accounts.facts.items():
            if accounts.portfolio or key not in accounts.stated:
                cell = next((c for c in cells[first : row + 1][::-1] if not is_blank(c)), None)
                try:
                    own |= read_fact(key, cell)
                except CreditcellError as error:
                    faults.append(str(error))
        return {**accounts.stated, **own} if accounts.portfolio else {**own, **accounts.stated}

    def _grade(self, pd: float) -> str:
        return self.scale.grades[bisect_left(self._bounds, pd)].name

    def _trail(self, pd: float, row: int, found: list[Finding]) -> Iterator[Step]:
        years = counted(self.accounts.run[row] + 1, "year")
        step = Step("Model", f"From {years} of accounts", None, pd, self._grade(pd))
        yield step
        moved, up_left = 0, int(self.rules["most_up"].get(None, 1e9))
        for name, text, notches, default in found:
            if notches is not None and notches < -up_left:
                text, notches = f"{text} (no more notches up are allowed)", -up_left
            if notches:
                moved, up_left = moved + notches, up_left + min(notches, 0)
                now = notch(pd, moved)
                step = Step(name, text, notches, now, self._grade(now))
            if not default:
                yield Step(name, text, notches, step.pd, step.rating)

    def _notes(self, row: int) -> Iterator[str]:
        accounts = self.accounts
        if why := self.figures.why_blank("nowc", row):
            yield f"NOWC cannot be worked out: {why}."
        if accounts["equity"][row] <= 0:
            yield "Equity is nil or negative, so ratios to equity are left blank."
        if accounts["revenue"][row] == 0:
            yield "There is no revenue, so margins are left blank."
        broken = row - int(accounts.run[row]) - 1
        same = broken >= 0 and accounts.company[broken] == accounts.company[row]
        if same and accounts.run[row] < WINDOW - 1 and row not in accounts.faults:
            why = " ".join(accounts.faults.get(broken, ["A year is missing before it."]))
            yield f"Trends start in {accounts.year[broken + 1]}. {why}"

    @property
    def remarks(self) -> list[str]:
        """What was left out in reading, and the useful items that no latest year has."""
        accounts = self.accounts
        absent = [
            spoken(item.name)
            for key, item in ITEMS.items()
            if item.role == "optional" and np.isnan(accounts[key][accounts.latest]).all()
            if key != "market_value"
        ]
        lacking = f"Not found, and not taken as nil: {listed(absent, most=20)}."
        return [*accounts.remarks, *([lacking] if absent else [])]

    @cached_property
    def columns(self) -> dict[str, Sequence[Any]]:
        """A row for each company. A missing number is NaN, and missing text is empty."""
        each, accounts = self._all, self.accounts
        ids = {"ID": accounts.ids} if accounts.ids and accounts.ids != accounts.names else {}
        return {
            **ids,
            "Company": [one.name for one in each],
            "Year": [one.year for one in each],
            "Status": [one.status for one in each],
            "Rating": [one.rating for one in each],
            "PD": [one.pd for one in each],
            "Provisional": ["Provisional" if one.provisional else "" for one in each],
            "Model rating": [one.model_rating for one in each],
            "Model PD": [one.model_pd for one in each],
            "Adjustments": [_adjustments(one) for one in each],
            "Limit": [one.limit.amount for one in each],
            "Currency": [one.unit.currency or "" for one in each],
            **{name: self.figures[key][accounts.latest].tolist() for name, key in _SHOWN.items()},
            **{
                heading: [one.reasons[place] if place < len(one.reasons) else "" for one in each]
                for place, heading in enumerate(REASONS)
            },
            "Not assessed": [", ".join(one.not_assessed) for one in each],
            "Note": [" ".join((*one.faults, *one.notes)) for one in each],
        }

    def frame(self) -> "DataFrame":
        from pandas import DataFrame

        return DataFrame(self.columns)


def _months(start: dt.date, end: dt.date) -> int:
    """Whole months, so that 31 December to 30 June is six."""
    start, end = start + dt.timedelta(days=1), end + dt.timedelta(days=1)
    return 12 * (end.year - start.year) + end.month - start.month - (end.day < start.day)


def _adjustments(one: Assessment) -> str:
    return "; ".join(f"{step.name}: {step.outcome}" for step in one.adjustments)
