"""What every form is turned into for scoring."""

from typing import Protocol

from creditcell.arrays import Floats


class Engine(Protocol):
    """Each method takes a row of values for each input, and treats unreadable ones as blank."""

    @property
    def baseline(self) -> float:
        """The log-odds of the average borrower."""

    def log_odds(self, values: Floats) -> Floats: ...

    def contributions(self, values: Floats) -> Floats:
        """A row for each input. With the baseline they add up to the log-odds."""
