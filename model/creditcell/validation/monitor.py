"""Watching a model on borrowers whose outcomes are not known yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.results import Results
from creditcell.table import Table, table_of
from creditcell.training.settings import as_list
from creditcell.validation.drift import FEWEST_ROWS, Drift
from creditcell.validation.fairness import Fairness, assess_fairness
from creditcell.validation.findings import Assessment, Finding, Light, light_of
from creditcell.validation.groupings import UNDATED, Grouping, column_named, periods_of
from creditcell.validation.migration import Migration, count_migration, grade_places
from creditcell.validation.ranking import normal_tail
from creditcell.validation.sample import Sample, require_model, sample_of
from creditcell.values.conventions import Conventions
from creditcell.values.numbers import DecimalMark
from creditcell.wording import counted, listed, percent, quoted

if TYPE_CHECKING:
    from pandas import DataFrame

PREVIOUS = "Previous rating"


@dataclass(frozen=True, repr=False)
class Monitoring(Assessment):
    sample: Sample
    drift: Drift
    periods: Grouping | None
    migration: Migration | None
    fairness: Fairness

    @cached_property
    def findings(self) -> list[Finding]:
        moves = [Finding("Migration", *_judge_migration(self.migration))] if self.migration else []
        latest = [self._judge_latest(self.periods)] if self.periods else []
        return [*self.drift.findings(), *latest, *moves, self.sample.coverage()]

    def _judge_latest(self, periods: Grouping) -> Finding:
        """A recent shift hardly moves the PSI of a long history."""
        each = list(zip(periods.labels, self.drift.by_period(periods)))
        label, (shift, light) = next((one for one in each[::-1] if one[0] not in UNDATED), each[0])
        words = {
            Light.GREY: "there are too few rows to judge",
            Light.GREEN: "scores are spread much as in development",
        }.get(light, "scores have shifted since development")
        return Finding("Latest period", light, f"In {label}, {words} (PSI {shift.psi:.3f}).")

    @cached_property
    def fairness_findings(self) -> list[Finding]:
        return list(self.fairness.findings())


def _judge_migration(moves: Migration) -> tuple[Light, str]:
    down, up, total = moves.downgraded(), moves.upgraded(), moves.total
    p = 2 * normal_tail(abs(down - up) / max(down + up, 1) ** 0.5)
    light = light_of(p, abs(down - up) / total, amber=0.15, red=0.35)
    way = f"Ratings are moving {'down' if down > up else 'up'}. " * (light > Light.GREEN)
    names = listed(map(quoted, moves.off_scale), most=3)
    strange = f" Left out, as not on the scale: {names}." * bool(names)
    return light if total >= FEWEST_ROWS else Light.GREY, (
        f"{way}Of {counted(total, 'borrower')} rated before, {percent(moves.unchanged / total)} "
        f"kept their grade, {percent(up / total)} rose and {percent(down / total)} fell; "
        f"{percent(moves.downgraded(3) / total)} fell by three notches or more.{strange}"
    )


def monitor(
    frame: "DataFrame",
    model: Model,
    *,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
    **options: Any,
) -> Monitoring:
    """Compare borrowers with the training rows. `options` are those of `monitor_table`."""
    require_model(model)
    table = table_of(frame, Conventions(decimal, day_first), model.conventions)
    return monitor_table(table, model, **options)


def monitor_table(
    table: Table,
    model: Model,
    *,
    weights: Any = None,
    scale: RatingScale | None = None,
    previous: str | None = None,
    period: str | None = None,
    protected: str | Sequence[str] = (),
) -> Monitoring:
    """Each option is described in docs/reports.md."""
    sample = sample_of(Results(model, table, scale), np.ones(len(table), dtype=bool), weights)
    return Monitoring(
        sample,
        Drift(sample),
        periods_of(column_named(table, period)).of_rows(sample.used) if period else None,
        None if sample.is_response else _migration(sample.results, previous),
        assess_fairness(sample, sample.pds, also=as_list(protected)),
    )


def rating_columns(table: Table, scale: RatingScale) -> list[str]:
    """The columns in which most rows hold one of the scale's grades."""
    grades, step = [grade.name for grade in scale.grades], len(table) // 200 + 1
    return [
        heading
        for heading, cells in zip(table.headings, table.columns)
        if heading and np.mean(grade_places(cells[::step], grades) >= 0) > 0.5
    ]


def _migration(results: Results, previous: str | None) -> Migration | None:
    table, grades = results.table, [grade.name for grade in results.scale.grades]
    if not previous and heading_key(PREVIOUS) not in map(heading_key, table.headings):
        return None
    earlier = table.columns[table.find(previous or PREVIOUS)]
    moves = count_migration(earlier, results.rating, grades)
    if previous and not moves.total:
        raise CreditcellError(
            f"{quoted(previous)} holds none of the scale's grades ({listed(grades, most=4)}): "
            "name the column of earlier ratings, or give their scale with --scale."
        )
    return moves if moves.total else None
