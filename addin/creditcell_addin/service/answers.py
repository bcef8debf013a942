"""Results as JSON's plain data."""

from typing import Any

import numpy as np

from creditcell.model import Model
from creditcell.results import REASONS, Results
from creditcell.values.cells import UNREADABLE
from creditcell_addin.service.refusal import Refusal

Json = dict[str, Any]


def identity(model: Model) -> Json:
    return {"name": model.name, "id": model.id, "trained": model.development.date.isoformat()}


def answers(results: Results, explain: bool) -> list[Json]:
    """An object for each applicant, with null where a column of results has nothing."""
    columns: Json = {}
    for heading, values in results.columns().items():
        if heading == REASONS[0]:
            columns["reasons"] = [list(filter(None, row)) for row in results.reasons.T.tolist()]
        elif heading not in REASONS:
            columns[heading.lower()] = [v if v == v and v != "" else None for v in values.tolist()]
    if explain:
        columns["points"] = [
            None if unscored else dict(zip(results.model.input_names, gains))
            for unscored, gains in zip(results.unscored, results.gains.T.tolist())
        ]
    return [dict(zip(columns, row)) for row in zip(*columns.values())]


def only_answer(results: Results, explain: bool) -> Json:
    """A caller who sent one applicant must not be able to take no PD for a PD of nothing."""
    if results.unscored[0]:
        inputs = results.model.inputs
        values = np.array([one.read(results.table, place)[0] for place, one in enumerate(inputs)])
        wrong = values == UNREADABLE if UNREADABLE in values else np.isnan(values)
        raise Refusal(422, f"{results.notes[0]}.", [inputs[n].name for n in np.flatnonzero(wrong)])
    return answers(results, explain)[0]
