"""Why a model thinks a company riskier than the average one."""

import numpy as np

from creditcell.arrays import Floats
from creditcell.companies.features import feature_named
from creditcell.companies.ratios import shown
from creditcell.inputs import NumberInput
from creditcell.results import REASONS, Results

_LEAST_POINTS = 0.5
"""Less than this moves the odds by under 2%."""


def reasons_of(results: Results, features: Floats) -> list[tuple[str, ...]]:
    """For each company, its costliest inputs. `features` has a row for each input.

    Trees share the blame among related inputs, so one can cost points while it is blank or better
    than the typical company's. An analyst could not defend that as a reason, so it is passed over.
    """
    inputs = results.model.inputs
    typical = np.array([one.typical if isinstance(one, NumberInput) else np.nan for one in inputs])
    kinds = [feature_named(one.name) for one in inputs]
    ways = np.array([{"safer": -1, "riskier": 1, "": 0}[kind.higher_is] for kind in kinds])
    gaps = features.T - typical
    costs = np.where((gaps != 0) & (gaps * ways >= 0), -results.gains.T, 0)
    costs[results.unscored] = 0
    top = np.argsort(-costs, axis=1, kind="stable")[:, : len(REASONS)]
    usual = [shown(value, kind.form) for value, kind in zip(typical.tolist(), kinds)]

    def reason(place: int, value: float) -> str:
        side = "low" if value < typical[place] else "high"
        own = shown(value, kinds[place].form)
        return f"{inputs[place].name} is {side}: {own}, against a typical {usual[place]}"

    costs, values = (np.take_along_axis(one, top, axis=1).tolist() for one in (costs, features.T))
    return [
        tuple(reason(place, value) for place, cost, value in zip(*row) if cost >= _LEAST_POINTS)
        for row in zip(top.tolist(), costs, values)
    ]
