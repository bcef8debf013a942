"""Where the results go among a file's columns, and under which headings."""

from collections.abc import Sequence
from dataclasses import dataclass

from creditcell.headings import free_heading
from creditcell.results import headings_of
from creditcell.table import Table
from creditcell_addin.large.job import Job
from creditcell_addin.sheets.own_results import without_results


@dataclass(frozen=True)
class Placing:
    before: list[int]
    after: list[int]
    """The user's columns on each side of the results."""
    headings: list[str]
    replaces: bool

    @classmethod
    def among(cls, headings: Sequence[str], job: Job) -> "Placing":
        """In the place of an earlier run's results, or else at the end."""
        places = Table(tuple(headings), [[place] for place in range(len(headings))])
        theirs = without_results(places, job.model.input_names)
        kept = [place for (place,) in theirs.columns]
        at = next((n for n, place in enumerate(kept) if n != place), len(kept))
        ours = [free_heading(one, theirs.headings) for one in headings_of(job.model, job.scale)]
        return cls(kept[:at], kept[at:], ours, len(kept) < len(headings))

    @property
    def kept(self) -> list[int]:
        return self.before + self.after
