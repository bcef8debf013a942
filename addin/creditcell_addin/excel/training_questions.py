"""What the Train buttons ask."""

from typing import Any

from creditcell.errors import CreditcellError
from creditcell.table import Table
from creditcell.training.columns import encode_categories
from creditcell.training.outcome import plainly_bad
from creditcell.training.settings import KINDS
from creditcell.values.numbers import read_number
from creditcell.wording import quoted
from creditcell_addin.excel.dialogs import Dialogs

_MOST_OUTCOMES = 20
_NONE = "(none)"
_NOT_STATED = "not stated"


def ask_outcome(user: Dialogs, table: Table) -> tuple[str, dict[str, Any]]:
    """The outcome column, and which of its values are bad and good, as settings."""
    values = {
        heading: names
        for heading, cells in zip(table.headings, table.columns)
        if heading and 2 <= len(names := encode_categories(cells)[1]) <= _MOST_OUTCOMES
    }
    if not values:
        raise CreditcellError(
            "No column of this table can be the outcome, which has a few values such as 1 and 0: "
            "select a cell in a table of past loans."
        )
    likely = [heading for heading, names in values.items() if plainly_bad(heading, names)]
    target = user.choose(
        "Which column says how each loan turned out?",
        sorted(values, key=lambda heading: (heading not in likely, len(values[heading]))),
        "".join(likely[:1]),
    )
    names, column = values[target], quoted(target)
    if len(names) == 2:
        suggestion = "".join(plainly_bad(target, names))
        bad = user.choose(f"Which value of {column} means a bad loan?", names, suggestion)
        return target, {"bad": [bad]}
    bads = user.choose_several(f"Which values of {column} mean a bad loan?", names)
    goods = [name for name in names if name not in bads]
    if not goods:
        raise CreditcellError(f"Not every value of {column} can be bad: leave out the good ones.")
    if len(goods) > 1:
        question = f"Which values of {column} mean a good loan? Rows with any other are left out."
        goods = user.choose_several(question, goods)
    return target, {"bad": bads, "good": goods}


def ask_kind(user: Dialogs) -> str:
    question = "Which kind of model? A scorecard is the easiest to explain; auto compares them all."
    return user.choose(question, KINDS, "scorecard")


def ask_options(user: Dialogs, table: Table, target: str) -> dict[str, Any]:
    columns = [name for name in table.headings if name and name != target]
    excluded = _some_of(user, "Which columns must the model not use?", columns)
    allowed = _some_of(
        user,
        "Training leaves out protected attributes, identifiers and what is known only afterwards. "
        "Which columns may it use all the same?",
        [name for name in columns if name not in excluded],
    )
    typed = _stated(user, "What is the true default rate of all your borrowers, such as 2.5%?")
    rate = None if typed is None else read_number(typed)
    if rate is not None and not 0 < rate < 1:
        raise CreditcellError(f"{quoted(typed)} is no default rate: type one such as 2.5%.")
    return {
        "exclude": excluded,
        "allow": allowed,
        "default_rate": rate,
        "definition": _stated(user, "What counts as a default, such as 90 days past due?"),
        "horizon": _stated(user, "Within what time, such as 12 months?"),
    }


def _some_of(user: Dialogs, question: str, columns: list[str]) -> list[str]:
    chosen = user.choose_several(question, [_NONE, *columns], _NONE)
    return [name for name in chosen if name != _NONE]


def _stated(user: Dialogs, question: str) -> str | None:
    answer = user.ask(question, _NOT_STATED)
    return None if answer.lower() == _NOT_STATED else answer
