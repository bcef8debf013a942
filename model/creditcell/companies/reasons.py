"""Why a model thinks a company riskier, or safer, than the average one."""

import numpy as np

from creditcell.arrays import Floats
from creditcell.companies.features import feature_named
from creditcell.companies.ratios import shown
from creditcell.inputs import NumberInput
from creditcell.results import REASONS, Results

_LEAST_POINTS = 0.5
"""Less than this moves the odds by under 2%."""
_WAYS = {"safer": -1, "riskier": 1, "": 0}


def reasons_of(results: Results, features: Floats, against: bool = True) -> list[tuple[str, ...]]:
    """For each company, the inputs that cost or gain it most. `features` has a row for each input.

    Trees share the blame among related inputs, so one can cost points while it is blank or better
    than the typical company's. An analyst could not defend that as a reason, so it is passed over.
    """
    inputs, sign = results.model.inputs, 1 if against else -1
    typical = np.array([one.typical if isinstance(one, NumberInput) else np.nan for one in inputs])
    kinds = [feature_named(one.name) for one in inputs]
    ways = sign * np.array([_WAYS[kind.higher_is] for kind in kinds])
    gaps = features.T - typical
    points = np.where((gaps != 0) & (gaps * ways >= 0), -sign * results.gains.T, 0)
    points[results.unscored] = 0
    top = np.argsort(-points, axis=1, kind="stable")[:, : len(REASONS)]
    usual = [shown(value, kind.form) for value, kind in zip(typical.tolist(), kinds)]

    def reason(place: int, value: float) -> str:
        side = "low" if value < typical[place] else "high"
        own = shown(value, kinds[place].form)
        text = f"{inputs[place].name} is {side}: {own} (typical {usual[place]})"
        like = f", as in {'riskier' if against else 'safer'} businesses"
        return text if kinds[place].higher_is else text + like

    sizes, values = (np.take_along_axis(one, top, axis=1).tolist() for one in (points, features.T))
    return [
        tuple(reason(place, value) for place, size, value in zip(*row) if size >= _LEAST_POINTS)
        for row in zip(top.tolist(), sizes, values)
    ]
