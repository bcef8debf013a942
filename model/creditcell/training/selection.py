"""Narrowing many columns to a few: a screen, recursive elimination, and a pass that adds back."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import chdtrc as chi_square_tail
from scipy.special import expit, ndtri

from creditcell.arrays import Floats, Indices
from creditcell.development import LeftOut
from creditcell.errors import CreditcellError
from creditcell.training.evidence import Evidence
from creditcell.training.kinds import learner
from creditcell.training.kinds.learned import Learned, loss
from creditcell.training.sample import Sample
from creditcell.wording import counted

MOST_UNSCREENED = 300
_FEWEST_AFTER_SCREEN = 60
_KEPT_EACH_ROUND = 0.7
_MOST_ROWS = 50_000
_FOREST_CELLS = 30_000_000
_FOREST_TREES = 50
_ROUNDS_OF_ADDING = 3
_FEWEST_TRIES = 3


@dataclass
class Selection:
    kept: list[str]
    dropped: dict[str, LeftOut] = field(default_factory=dict)
    added_back: list[str] = field(default_factory=list)

    def drop(self, left_out: LeftOut) -> None:
        self.dropped[left_out.column] = left_out
        self.kept.remove(left_out.column)


def select(sample: Sample, kind: str, most: int | None) -> Selection:
    """Without `most`, only a very wide table is screened."""
    selection = Selection(list(sample.names))
    forced = {one.column.name for one in sample.pool if one.column.wishes.is_binned}
    if most and len(forced) > most:
        raise CreditcellError(f"{len(forced)} inputs have bins of your own: raise --max-inputs.")
    sample = sample.evened(_MOST_ROWS)
    room = max(3 * most, _FEWEST_AFTER_SCREEN) if most else MOST_UNSCREENED
    if len(selection.kept) > room:
        ranked = sorted(_screened(sample), key=lambda name: name not in forced)
        why = f"not among the {room} best by single-input AUC or by forest importance"
        for name in ranked[room:]:
            selection.drop(LeftOut(name, "screen", why))
    if most and len(selection.kept) > most:
        search = _Search(sample, kind, forced, selection)
        search.eliminate(most)
        search.add_back(most)
    return selection


def _screened(sample: Sample) -> list[str]:
    """The columns by their better place in two rankings. A forest sees what works only in pairs."""
    errors = sample.weights * (sample.bad - sample.rate)
    variances = sample.weights * sample.rate * (1 - sample.rate)
    alone = [_strength(one, sample.in_pool(one.places), errors, variances) for one in sample.pool]
    places = [
        np.argsort(-np.round(by, 9), kind="stable").argsort() for by in (alone, _forest(sample))
    ]
    return [sample.names[place] for place in np.lexsort([places[0], np.minimum(*places)])]


def _strength(one: Evidence, places: Indices, errors: Floats, variances: Floats) -> float:
    """In standard deviations, how far a column explains errors: by rank, or else bin by bin.

    For errors around the default rate, the first is the distance of the column's AUC from a half.
    """
    error, variance = (np.bincount(places, part, one.bins.count) for part in (errors, variances))
    error = error - variance * error.sum() / variance.sum()
    seen = variance > 0
    chi_square, freedom = (error[seen] ** 2 / variance[seen]).sum(), max(seen.sum() - 1, 1)
    tail = chi_square_tail(freedom, chi_square)
    by_bins = -ndtri(tail / 2) if tail > 1e-300 else np.sqrt(chi_square)
    ordered = variance[: one.bins.ordered]
    ranks = ordered.cumsum() - ordered / 2 - ordered.sum() / 2
    by_rank = abs(ranks @ error[: len(ranks)]) / np.sqrt(ranks**2 @ ordered + 1e-12)
    return float(max(by_bins, by_rank))


def _forest(sample: Sample) -> Floats:
    from sklearn.ensemble import ExtraTreesClassifier

    some = sample.evened(_FOREST_CELLS // len(sample.pool))
    x = np.array([some.in_pool(one.places) for one in some.pool], dtype=np.float32).T
    forest = ExtraTreesClassifier(
        _FOREST_TREES, max_depth=8, min_samples_leaf=20, max_features=0.1, random_state=0
    )
    importance: Floats = forest.fit(x, some.bad, some.weights).feature_importances_
    return importance


class _Search:
    """Fits of the kind at hand to some rows, judged on others."""

    def __init__(self, sample: Sample, kind: str, forced: set[str], selection: Selection) -> None:
        self._sample, self._learn = sample, learner(kind, draft=True)
        self._forced, self._selection = forced, selection
        self._rest, self._judged = sample.split(4)

    def _fit(self, names: list[str]) -> tuple[Learned, list[str]]:
        """A fit, and the names with the weakest last."""
        rows = self._rest.only(names)
        learned = self._learn(rows)
        effects = learned.effects(rows.thinned(4000))
        signals = {one.column.name: one.signal for one in rows.evidence}

        def standing(name: str) -> tuple[bool, float, bool, float]:
            # An input that the fit set aside has not yet had its chance to fail.
            size, tried = round(effects.get(name, 0), 9), name not in learned.set_aside
            return name not in self._forced, -size, tried, -signals[name]

        return learned, sorted(names, key=standing)

    def eliminate(self, most: int) -> None:
        kept = self._selection.kept
        while len(kept) > most:
            _, ranked = self._fit(kept)
            why = f"among the weakest when {counted(len(ranked), 'input')} were left"
            for name in ranked[max(most, int(len(ranked) * _KEPT_EACH_ROUND)) :]:
                self._selection.drop(LeftOut(name, "elimination", why))

    def add_back(self, most: int) -> None:
        """Let the dropped inputs that best explain what is left compete for a place again."""
        selection = self._selection
        learned, ranked = self._fit(selection.kept)
        tried: set[str] = set()
        for _ in range(_ROUNDS_OF_ADDING):
            promising = [name for name in self._promising(learned, ranked) if name not in tried]
            if not (entrants := promising[: max(_FEWEST_TRIES, most // 3)]):
                return
            tried.update(entrants)
            winners = self._fit([*ranked, *entrants])[1][:most]
            if not (back := [name for name in winners if name in entrants]):
                continue
            trial, winners = self._fit(winners)
            if self._loss(trial, winners) < self._loss(learned, ranked):
                for name in (name for name in ranked if name not in winners):
                    selection.drop(LeftOut(name, "elimination", "gave way to an input added back"))
                selection.kept += (selection.dropped.pop(name).column for name in back)
                selection.added_back += back
                learned, ranked = trial, winners

    def _promising(self, learned: Learned, names: list[str]) -> list[str]:
        """The dropped inputs that explain a fit's errors better than chance would, best first."""
        whole, dropped = self._sample, self._selection.dropped
        pds = expit(learned.log_odds(whole.only(names)))
        errors, variances = whole.weights * (whole.bad - pds), whole.weights * pds * (1 - pds)
        promise = {
            one.column.name: _strength(one, whole.in_pool(one.places), errors, variances)
            for one in whole.pool
            if one.column.name in dropped
        }
        best_of_noise = np.sqrt(2 * np.log(len(promise) + 10))
        found = [name for name in promise if promise[name] > best_of_noise]
        return sorted(found, key=lambda name: -round(promise[name], 6))

    def _loss(self, learned: Learned, names: list[str]) -> float:
        judged = self._judged.only(names)
        return loss(learned.log_odds(judged), judged)
