"""The kinds of model. Each is a way to fit a sample and freeze the result into a form."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from creditcell.training.kinds.learned import Learned
    from creditcell.training.sample import Sample


@dataclass(frozen=True)
class Kind:
    module: str
    takes_directions: bool = False


KINDS = {
    "scorecard": Kind("scorecard", takes_directions=True),
    "logistic": Kind("linear"),
    "tree": Kind("tree", takes_directions=True),
    "splines": Kind("splines"),
    "bagged": Kind("linear"),
    "svm": Kind("linear"),
    "boosting": Kind("boosting", takes_directions=True),
    "forest": Kind("forest", takes_directions=True),
    "neural": Kind("neural"),
    "ensemble": Kind("ensemble", takes_directions=True),
}
"""Simplest first: the order in which `auto` prefers them."""


def learner(kind: str, draft: bool = False) -> Callable[["Sample"], "Learned"]:
    """Imported on first use, so that a scorecard waits for no library that it does not need.

    A `draft` is a quicker fit, for a kind that has one: good enough to tell which inputs matter.
    """
    module = import_module(f"{__name__}.{KINDS[kind].module}")
    learn: Callable[[Sample], Learned] = getattr(module, f"learn_{kind}")
    return getattr(module, f"draft_{kind}", learn) if draft else learn


def kinds_for(directed: bool) -> list[str]:
    """The kinds that can do what the user asked."""
    return [name for name, kind in KINDS.items() if kind.takes_directions or not directed]
