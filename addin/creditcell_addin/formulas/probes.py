"""Made-up borrowers that try every edge, code, category and blank of a model."""

from creditcell.forms.features import Curve, Steps
from creditcell.inputs import CategoryInput, Input, NumberInput
from creditcell.model import Model
from creditcell.scorecard import CodeBin, Scorecard
from creditcell_addin.formulas.reading import FIRST_DAY

MOST_EDGES = 30
"""For each input of a model that is not a scorecard: trees have hundreds."""

_NEW_CATEGORY = "never seen before"
_UNREADABLE = "unreadable"


def probes(model: Model) -> list[tuple[str, list[object]]]:
    """Rows with a cell for each input, each with what it tries."""
    cases = [_cases(model, input_) for input_ in model.inputs]

    def row(number: int) -> list[object]:
        return [own[(number + place) % len(own)] for place, own in enumerate(cases)]

    rows = [("edges and categories", row(number)) for number in range(max(map(len, cases)))]
    # With its only input blank, a row is empty and no borrower's.
    for place, input_ in enumerate(model.inputs if len(cases) > 1 else ()):
        cells = row(place)
        cells[place] = None
        rows.append((f"blank {input_.name}", cells))
    spoiled = row(0)
    spoiled[0] = "#unreadable" if model.inputs[0].categories else _UNREADABLE
    return [*rows, ("an unreadable cell", spoiled)]


def _cases(model: Model, input_: Input) -> list[object]:
    if isinstance(input_, CategoryInput):
        return [*input_.categories, input_.categories[0].swapcase(), _NEW_CATEGORY]
    edges, codes = _edges_and_codes(model, input_)
    span = max(input_.high - input_.low, 1)
    numbers = [*edges, *(_just_under(edge, input_) for edge in edges), *codes]
    numbers += [input_.low, input_.high, input_.low - span, input_.high + span]
    return [max(number, FIRST_DAY) if input_.dates else number for number in sorted(set(numbers))]


def _edges_and_codes(model: Model, input_: NumberInput) -> tuple[list[float], list[float]]:
    form = model.predictor
    if isinstance(form, Scorecard):
        term = form.terms[model.inputs.index(input_)]
        return term.edges, [bin_.code for bin_ in term.bins if isinstance(bin_, CodeBin)]
    own = [f for f in form.features if f.input == input_.name and isinstance(f, Steps | Curve)]
    edges = sorted({edge for f in own for edge in (f.edges if isinstance(f, Steps) else f.knots)})
    return edges[:: len(edges) // MOST_EDGES + 1], [code for f in own for code, _ in f.codes]


def _just_under(edge: float, input_: NumberInput) -> float:
    """Near enough to try the edge, and short enough for any spreadsheet to keep."""
    return edge - 1 if input_.dates else float(f"{edge - (abs(edge) or 1) * 1e-9:.12g}")
