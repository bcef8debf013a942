"""Running the fit on all rows and the fits on folds, side by side."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from creditcell.arrays import Floats, Mask
from creditcell.development import Entry
from creditcell.errors import CreditcellError
from creditcell.training.kinds import kinds_for, learner
from creditcell.training.quality import HeldOut, Plan, leaderboard
from creditcell.training.recipe import Made, make
from creditcell.training.sample import Sample
from creditcell.training.settings import Settings

_MOST_WORKERS = 6
_CELLS_IN_MEMORY = 100_000_000
_controllers: dict[tuple[str, ...], ThreadpoolController] = {}


@dataclass(frozen=True)
class Trials:
    kind: str
    made: Made
    held_out: HeldOut | None
    leaderboard: tuple[Entry, ...]


def run_trials(
    whole: Sample, shuffled: Sample, plan: Plan, settings: Settings, done: Callable[[], object]
) -> Trials:
    """The model is fitted to `whole`; `plan` splits the same rows as they stand in `shuffled`."""
    comparing = settings.kind == "auto"
    kinds = kinds_for(bool(settings.directions)) if comparing else [settings.kind]
    if comparing and not plan.trials:
        raise CreditcellError("The rows are too few to compare kinds: choose one with --kind.")
    threads = _controller((*kinds, *["forest"] * bool(settings.max_inputs)))

    def final(kind: str) -> Made:
        with threads.limit(limits=1, user_api="openmp"):
            return make(whole, [kind], settings)

    def trial(fitted: Mask, held: Mask) -> list[Floats]:
        with threads.limit(limits=1, user_api="openmp"):
            made = make(shuffled.take(fitted), kinds, settings)
        rows = shuffled.only(made.selection.kept).take(held)
        return [made.fits[kind].log_odds(rows) for kind in kinds]

    jobs: list[tuple[Any, ...]] = [(trial, *split) for split in plan.trials]
    # One thread a fit always adds in the same order, and is as quick at these sizes.
    with threads.limit(limits=1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn|statsmodels")
        results = _side_by_side(jobs if comparing else [*jobs, (final, kinds[0])], whole, done)
        log_odds = np.full((len(kinds), len(shuffled)), np.nan)
        for (_, held), predicted in zip(plan.trials, results):
            log_odds[:, held] = predicted
        held_out = {k: HeldOut(own, shuffled) for k, own in zip(kinds, log_odds) if plan.trials}
        if not comparing:
            return Trials(kinds[0], results[-1], held_out.get(kinds[0]), ())
        entries = leaderboard(held_out)
        kind = next(entry.kind for entry in entries if entry.chosen)
        (made,) = _side_by_side([(final, kind)], whole, done)
        return Trials(kind, made, held_out[kind], entries)


def _controller(kinds: tuple[str, ...]) -> ThreadpoolController:
    """Finding the libraries that the kinds load takes longer than a small fit, so it is kept."""
    if kinds not in _controllers:
        for kind in kinds:
            learner(kind)
        _controllers[kinds] = ThreadpoolController()
    return _controllers[kinds]


def _side_by_side(
    jobs: Sequence[tuple[Any, ...]], sample: Sample, done: Callable[[], object]
) -> list[Any]:
    """In threads: they share the data, and start safely inside Excel's server on Windows."""
    from joblib import Parallel, cpu_count, delayed

    room = max(2, _CELLS_IN_MEMORY // (len(sample) * len(sample.pool) + 1))
    workers = 1 if len(jobs) == 1 else min(len(jobs), cpu_count(), room, _MOST_WORKERS)
    results = []
    parallel = Parallel(workers, backend="threading", return_as="generator")
    for result in parallel(delayed(work)(*arguments) for work, *arguments in jobs):
        results.append(result)
        done()
    return results
