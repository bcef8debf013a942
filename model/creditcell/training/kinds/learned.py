"""What fitting any kind gives."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from creditcell.arrays import Floats
from creditcell.development import Coefficient
from creditcell.errors import CreditcellError
from creditcell.forms.additive import Additive
from creditcell.forms.blend import Form
from creditcell.forms.scoring import in_batches
from creditcell.training.evidence import Evidence
from creditcell.training.fit import Fitted
from creditcell.training.sample import Sample
from creditcell.values.cells import UNREADABLE

_CHECKED_ROWS = 200


@dataclass(frozen=True)
class Learned:
    form: Form
    library: Callable[[Sample], Floats] | None = None
    """The log-odds as the library that did the fitting predicts them."""
    card: Fitted | None = None
    coefficients: tuple[Coefficient, ...] = ()
    set_aside: dict[str, str] = field(default_factory=dict)
    """Why a column was not used, where there is a particular reason."""
    out_of_fold: Floats | None = None
    """Each row's log-odds from parts that did not see it, if fitting gave them on the way."""

    def log_odds(self, sample: Sample) -> Floats:
        return in_batches(self.form.engine(sample.columns).log_odds, sample.values)

    def effects(self, sample: Sample) -> dict[str, float]:
        """By how much each input in use moves a borrower's log-odds, on average."""
        parts = in_batches(self.form.engine(sample.columns).contributions, sample.values)
        parts -= np.average(parts, 1, sample.weights, keepdims=True)
        used = {feature.input for feature in self.form.features}
        sizes = np.average(np.abs(parts), 1, sample.weights).tolist()
        return {name: size for name, size in zip(sample.names, sizes) if name in used}

    def against_own_risk(self, candidates: list[Evidence]) -> list[str]:
        """The inputs whose additive term rises where their own default rates fall."""
        terms = {f.input: f for f in self.form.features if isinstance(self.form, Additive)}
        found = []
        for one in candidates:
            if term := terms.get(one.column.name):
                own = slice(one.bins.ordered if one.bins.ordered > 1 else None)
                rows, bads = one.rows[own], one.bads[own]
                excess = bads - rows * bads.sum() / max(rows.sum(), 1)
                if term.at(one.bins.examples[own], one.column) @ excess < -1e-9:
                    found.append(one.column.name)
        return found

    def verify(self, sample: Sample) -> None:
        """Freezing reads a library's fitted state, which a new release may lay out differently."""
        some = sample.take(np.arange(min(len(sample), _CHECKED_ROWS)))
        if not self.library:
            return
        # An unreadable cell is fitted as a blank, but is never scored.
        scored = (some.values != UNREADABLE).all(axis=0)
        gaps = np.abs(expit(self.library(some)) - expit(self.log_odds(some)))
        if (gaps[scored] > 1e-8).any():
            raise CreditcellError(
                "The stored model would differ from the one that scikit-learn fitted: upgrade "
                "creditcell, or choose another kind."
            )


def no_signal(sample: Sample) -> Learned:
    return Learned(Additive(float(np.log(sample.rate / (1 - sample.rate))), ()))


def loss(log_odds: Floats, sample: Sample) -> float:
    """The log loss."""
    each = np.logaddexp(0, log_odds) - sample.bad * log_odds
    return float(np.average(each, weights=sample.weights))
