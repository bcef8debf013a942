"""A weighted sum of other forms' log-odds."""

from collections.abc import Sequence

import numpy as np

from creditcell.arrays import Floats
from creditcell.forms.additive import Additive
from creditcell.forms.engine import Engine
from creditcell.forms.features import Feature, Source, require_moderate
from creditcell.forms.network import Network
from creditcell.forms.trees import Trees, require_few
from creditcell.frozen import Frozen, require

MOST_MEMBERS = 50


class Member(Frozen, frozen=True):
    kind: str
    weight: float
    predictor: Additive | Trees | Network


class Blend(Frozen, frozen=True, tag="blend", tag_field="form"):
    intercept: float
    members: tuple[Member, ...]

    def __post_init__(self) -> None:
        require(0 < len(self.members) <= MOST_MEMBERS, f"a blend has 1 to {MOST_MEMBERS} members")
        require_moderate([self.intercept, *(one.weight for one in self.members)], "the blend")
        parts = (one.predictor for one in self.members)
        require_few([tree for part in parts if isinstance(part, Trees) for tree in part.trees])

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(feature for one in self.members for feature in one.predictor.features)

    def engine(self, sources: Sequence[Source]) -> Engine:
        return _Weighted(self, sources)


Form = Additive | Trees | Network | Blend


class _Weighted:
    def __init__(self, form: Blend, sources: Sequence[Source]) -> None:
        self._intercept = form.intercept
        self._members = [(one.weight, one.predictor.engine(sources)) for one in form.members]
        self.baseline = form.intercept + sum(w * engine.baseline for w, engine in self._members)

    def log_odds(self, values: Floats) -> Floats:
        start = np.full(values.shape[1], self._intercept)
        return sum((w * engine.log_odds(values) for w, engine in self._members), start)

    def contributions(self, values: Floats) -> Floats:
        start = np.zeros(values.shape)
        return sum((w * engine.contributions(values) for w, engine in self._members), start)
