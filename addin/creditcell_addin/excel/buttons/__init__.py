"""The ribbon's buttons. Each is declared once, in any module of this folder.

Its macro and its place on the ribbon are derived from the declaration. A button imports its
feature inside the function, so that pressing one never loads what the others need.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal, get_args

from creditcell_addin.excel.discovery import declared_in

if TYPE_CHECKING:
    from creditcell_addin.excel.press import Press

Group = Literal["Model", "Borrowers", "Companies", "Reports", "Help"]
Action = Callable[["Press"], str | None]
MACRO_PREFIX = "Creditcell_"


@dataclass(frozen=True)
class Button:
    name: str
    label: str
    group: Group
    icon: str
    tip: str
    act: Action

    @property
    def macro(self) -> str:
        """What a button on a sheet is assigned."""
        return MACRO_PREFIX + self.name


def button(label: str, *, group: Group, icon: str) -> Callable[[Action], Button]:
    """Declare a button, with one of Office's own icons (an `imageMso` name).

    The Python function takes a `Press` and returns what to tell the user. Its docstring is the
    button's tip. A `CreditcellError` is shown as a plain message.
    """

    def declare(act: Action) -> Button:
        tip = " ".join((inspect.getdoc(act) or "").split())
        return Button(act.__name__, label, group, icon, tip, act)

    return declare


@cache
def buttons() -> dict[str, Button]:
    """By name, in the ribbon's order."""
    found = sorted(declared_in(__name__, Button), key=lambda b: get_args(Group).index(b.group))
    return {each.name: each for each in found}
