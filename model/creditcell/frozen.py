"""The base of everything that is stored in a model file."""

import msgspec

from creditcell.errors import CreditcellError


class Frozen(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    """Plain, immutable data, whose types are checked when it is read from JSON."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise CreditcellError(problem)
