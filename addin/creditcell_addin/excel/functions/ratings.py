"""From a PD to a grade."""

import numpy as np

from creditcell.headings import heading_key
from creditcell.ratings import DEFAULT_SCALE, RatingScale
from creditcell.values.cells import CellError
from creditcell.values.numbers import read_numbers
from creditcell_addin.excel.arguments import Argument
from creditcell_addin.excel.call import Call
from creditcell_addin.excel.error_values import REFUSED
from creditcell_addin.excel.functions import cell_function


@cell_function(
    "=CREDIT_RATING(L2:L100, CreditPolicy)",
    pd="One PD or a range of them, each from 0 to 100%.",
    scale="A range of grades with their PD bounds, or a model. Left out, the workbook's scale.",
)
def credit_rating(call: Call, pd: Argument, scale: Argument | None = None) -> object:
    """The grade of each PD.

    A grade holds the PDs above the bound before it, up to and including its own. With `scale` left
    out, the grades are those of the workbook's policy, or else of its model, or else the default
    letter scale. A blank gives empty text, an error is passed on, the heading `PD` gives `Rating`,
    other text gives `#VALUE!`, and a number outside 0 to 100% gives `#NUM!`.
    """
    grading = _scale(call, scale)
    cells = [cell for row in pd.rows for cell in row]
    pds = read_numbers(cells, None)
    names = np.array([*(grade.name for grade in grading.grades), ""], dtype=object)
    grades = names.take(grading.places(pds))
    for place in np.flatnonzero((pds < 0) | (pds > 1)).tolist():
        cell = cells[place]
        if isinstance(cell, CellError):
            grades[place] = cell
        elif np.isfinite(pds[place]):
            grades[place] = CellError("#NUM!")
        else:
            grades[place] = "Rating" if heading_key(str(cell)) == "pd" else REFUSED
    return grades.reshape(pd.shape)


def _scale(call: Call, given: Argument | None) -> RatingScale:
    if given and given.shape == (1, 1):
        return call.model(given).scale
    return call.policy(given) or (call.model().scale if call.has_model else DEFAULT_SCALE)
