"""From a request's JSON to a table of applicants."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from creditcell.errors import CreditcellError
from creditcell.headings import find_columns, heading_key
from creditcell.model import Model
from creditcell.table import Table
from creditcell.wording import listed, quoted
from creditcell_addin.service.refusal import Refusal

MOST_APPLICANTS = 10_000
MOST_FIELDS = 2000
LONGEST_TEXT = 1000


class _Object(NamedTuple):
    """A JSON object that keeps a name given twice, so that neither value wins in silence."""

    pairs: list[tuple[str, Any]]


def _integer(digits: str) -> float:
    return int(digits) if len(digits) < 100 else float(digits)


_decode = json.JSONDecoder(object_pairs_hook=_Object, parse_int=_integer).decode


def one_applicant(body: bytes, model: Model) -> Table:
    applicant = _parsed(body)
    if isinstance(applicant, list):
        raise Refusal(422, "The body is a list: send one applicant here, or the list to /batch.")
    return _table([_values(applicant, model, "The applicant")], model)


def many_applicants(body: bytes, model: Model) -> Table:
    applicants = _parsed(body)
    if not isinstance(applicants, list):
        raise Refusal(422, "The body is not a list: send a list here, or one applicant to /score.")
    if len(applicants) > MOST_APPLICANTS:
        raise Refusal(413, f"There are over {MOST_APPLICANTS:,} applicants: split the batch.")
    rows = [_values(one, model, f"Applicant {n}") for n, one in enumerate(applicants, 1)]
    return _table(rows, model)


def _parsed(body: bytes) -> Any:
    try:
        return _decode(body.decode("utf-8-sig"))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Refusal(400, f"The body is not JSON: mend it at {where}.") from None
    except UnicodeDecodeError:
        raise Refusal(400, "The body is not UTF-8: send it in that encoding.") from None
    except RecursionError:
        raise Refusal(400, "The body is nested too deeply: send plain fields.") from None


def _values(applicant: Any, model: Model, who: str) -> list[Any]:
    if not isinstance(applicant, _Object):
        raise Refusal(422, f"{who} is not a JSON object: send a field for each input.")
    if len(applicant.pairs) > MOST_FIELDS:
        raise Refusal(413, f"{who} has over {MOST_FIELDS:,} fields: send the model's inputs.")
    names = tuple(name[:LONGEST_TEXT] for name, _ in applicant.pairs)
    try:
        places = find_columns(model.input_names, names)
    except CreditcellError:
        raise _misnamed(names, model, who) from None
    values = [applicant.pairs[place][1] for place in places]
    for name, value in zip(model.input_names, values):
        if isinstance(value, list | _Object) or (type(value) is str and len(value) > LONGEST_TEXT):
            problem = f"{who} has a list, an object or a long text in {quoted(name)}"
            raise Refusal(422, f"{problem}: send one number or category.", [name])
    return values


def _misnamed(names: Sequence[str], model: Model, who: str) -> Refusal:
    keys = list(map(heading_key, names))
    counts = {name: keys.count(heading_key(name)) for name in model.input_names}
    wrong = [name for name, count in counts.items() if count != 1]
    faults = [f"{'repeats' if counts[name] else 'lacks'} {quoted(name)}" for name in wrong]
    advice = "send each input once, with null for a blank"
    return Refusal(422, f"{who} {listed(faults, most=len(faults))}: {advice}.", wrong)


def _table(rows: Sequence[Sequence[Any]], model: Model) -> Table:
    names = model.input_names
    return Table(
        names,
        list(zip(*rows)) or [()] * len(names),
        lambda _, column: f"field {quoted(names[column])}",
        assumed=model.conventions,
        whole=False,
    )
