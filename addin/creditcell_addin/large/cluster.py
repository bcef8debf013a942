"""Scoring a folder of Parquet files on Dask, a file to a task.

A task writes its file whole or not at all, and always the same, so Dask may safely run it again.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.table import UNSETTLED
from creditcell.values.conventions import Conventions
from creditcell.version import __version__
from creditcell.wording import counted, listed
from creditcell_addin.extras import require_extra
from creditcell_addin.large.folder import new_folder, parts_in
from creditcell_addin.large.job import Counts, Job
from creditcell_addin.large.parquet_file import Part, settle
from creditcell_addin.large.scoring import summary
from creditcell_addin.lending.policy import choose_scale
from creditcell_addin.progress import Advance, unseen
from creditcell_addin.sheets.edits import Change


def score_folder(
    source: Path,
    output: Path,
    model: Model,
    scale: RatingScale | None = None,
    stated: Conventions = UNSETTLED,
    advance: Advance = unseen,
    scheduler: str | None = None,
) -> Change:
    """Write a new folder with the same files. Without a scheduler, threads here do the work."""
    require_extra("cluster")
    from dask.delayed import delayed

    from creditcell_addin.large.schedulers import running

    source, output = source.resolve(), output.resolve()
    if output.is_relative_to(source):
        raise CreditcellError(f"{output} is within the input: name a new folder with -o.")
    scale, whence = choose_scale(scale, None, model)
    job = Job(model, scale, stated)
    parts, others = parts_in(source, job)
    rows = sum(part.rows for part in parts)
    shared = delayed(job, traverse=False, pure=False)

    with new_folder(output) as draft, running(scheduler) as run:
        written = any(part.has_written_numbers for part in parts)
        proofs = [delayed(part.proofs)(shared) for part in parts if written]
        conventions = settle(job, run(proofs, lambda _: None))
        tasks = []
        for part in parts:
            (draft / part.name).parent.mkdir(parents=True, exist_ok=True)
            tasks.append(delayed(partial(_score, part, draft, conventions, __version__))(shared))
        done = run(tasks, lambda place: advance(parts[place].rows / rows))
        if lost := [part for part in parts if not (draft / part.name).exists()]:
            raise CreditcellError(
                f"The results for {lost[0].path} did not arrive: give the workers the same "
                f"folder {output.parent} as this computer has."
            )
    remarks = [f"Passed over {listed(map(str, others))}: not Parquet."] * bool(others)
    place = f" in {counted(len(parts), 'file')}"
    return summary(job, sum(done, Counts()), [whence, *remarks], place)


def _score(
    part: Part, folder: Path, conventions: Sequence[Conventions], version: str, job: Job
) -> Counts:
    if version != __version__:
        raise CreditcellError(f"A worker has creditcell {__version__}: install {version} there.")
    return part.score(job, folder / part.name, lambda: conventions)
