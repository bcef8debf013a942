"""Out-of-sample quality: the whole fit, preparation and selection included, repeated on folds."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from creditcell.arrays import Floats, Mask
from creditcell.development import Entry, Quality
from creditcell.errors import CreditcellError
from creditcell.training.kinds.learned import loss
from creditcell.training.sample import Sample
from creditcell.validation.ranking import Ranking
from creditcell.values.dates import date_of

_MEASURABLE = 0.05
_FEWEST_EACH_SIDE = 5


@dataclass(frozen=True)
class Plan:
    """The rows to fit and the rows to hold out, for each trial."""

    trials: list[tuple[Mask, Mask]]
    method: str


def by_folds(sample: Sample, folds: int) -> Plan:
    """No trials if the rows are too few to split."""
    trials = [(~held, held) for held in sample.folds(folds)] if folds else []
    if sample.fewer_class < 2 * folds or any(sample.take(f).fewer_class < 3 for f, _ in trials):
        trials = []
    grouped = "" if sample.borrowers is None else ", each borrower kept in one fold"
    return Plan(trials, f"{folds}-fold cross-validation{grouped}")


def by_date(sample: Sample, dates: Floats, written_as_dates: bool) -> Plan:
    fitted, held = sample.latest(dates)
    if min(sample.take(side).fewer_class for side in (fitted, held)) < _FEWEST_EACH_SIDE:
        raise CreditcellError(
            f"The earlier rows and the latest quarter each need {_FEWEST_EACH_SIDE} good and "
            f"{_FEWEST_EACH_SIDE} bad outcomes for a split by date: leave out --date."
        )
    start = dates[held].min()
    written = date_of(start).isoformat() if written_as_dates else f"{start:.15g}"
    return Plan([(fitted, held)], f"holding out the rows dated {written} or later")


class HeldOut:
    """One kind's log-odds for the rows that were held out; NaN for any that never were."""

    def __init__(self, log_odds: Floats, sample: Sample) -> None:
        self.log_odds = log_odds
        held = ~np.isnan(log_odds)
        judged = sample.take(held)
        self.ranking = Ranking(expit(log_odds[held]).round(12), judged.bad, judged.weights)
        self.log_loss = round(loss(log_odds[held], judged), 4)

    def quality(self, plan: Plan) -> Quality:
        auc, low, high = (round(figure, 4) for figure in (self.ranking.auc, *self.ranking.interval))
        return Quality(auc, low, high, self.log_loss, len(plan.trials), plan.method)


def leaderboard(simplest_first: dict[str, HeldOut]) -> tuple[Entry, ...]:
    """The chosen kind is the simplest whose AUC is not measurably below the best."""
    best = max((one.ranking for one in simplest_first.values()), key=lambda one: one.auc)
    gaps = {kind: best.against(one.ranking) for kind, one in simplest_first.items()}
    chosen = next(kind for kind, gap in gaps.items() if gap.p >= _MEASURABLE)
    return tuple(
        Entry(
            kind,
            round(one.ranking.auc, 4),
            one.log_loss,
            round(gaps[kind].gain, 4),
            round(gaps[kind].p, 4),
            kind == chosen,
        )
        for kind, one in simplest_first.items()
    )
