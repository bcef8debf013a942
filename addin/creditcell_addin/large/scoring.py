"""Scoring one CSV or Parquet file."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.table import UNSETTLED
from creditcell.values.conventions import Conventions
from creditcell_addin.files.fetching import TEXT, format_of
from creditcell_addin.large.csv_file import CsvFile
from creditcell_addin.large.job import Counts, Job
from creditcell_addin.large.parquet_file import Part, settle
from creditcell_addin.large.writing import writing
from creditcell_addin.lending.policy import choose_scale
from creditcell_addin.progress import Advance, unseen
from creditcell_addin.sheets.edits import Change
from creditcell_addin.sheets.found import passed_over


def suffix_of(path: Path) -> str:
    """
    >>> suffix_of(Path("loans.2026.CSV.gz")), suffix_of(Path("loans.2026.parquet"))
    ('.csv.gz', '.parquet')
    """
    return "".join(path.suffixes[-2 if path.suffix.lower() == ".gz" else -1 :]).lower()


def score_file(
    source: Path,
    output: Path,
    model: Model,
    scale: RatingScale | None = None,
    stated: Conventions = UNSETTLED,
    advance: Advance = unseen,
    chunk_rows: int | None = None,
) -> Change:
    """Write the file again with results beside its columns. `advance` adds up to about 1."""
    scale, whence = choose_scale(scale, None, model)
    job = Job(model, scale, stated, chunk_rows)
    is_text = format_of(source) in TEXT
    if output.suffix.lower() not in (TEXT if is_text else [".parquet"]):
        raise CreditcellError(
            f"{source} cannot be scored into {output}: name a {suffix_of(source)} or an .xlsx file."
        )
    if is_text:
        with writing(output, source) as file:
            text = CsvFile(source, job)
            counts = text.score(file, advance)
        return summary(job, counts, [whence, *passed_over(np.concatenate(text.skipped))])
    part = Part.at(source, job)
    if not part.rows:
        raise CreditcellError(f"{source} has no rows to score.")
    settled = cache(lambda: settle(job, [part.proofs(job)]))
    return summary(job, part.score(job, output, settled, advance), [whence])


def summary(job: Job, counts: Counts, remarks: Sequence[str], place: str = "") -> Change:
    lines = [*counts.tally.lines(job.model, place), *remarks, *counts.warnings(job.model)]
    return Change((), lines, counts.tally.unscored)
