"""A folder of Parquet files as one source, and the folder of results that mirrors it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from creditcell.errors import CreditcellError
from creditcell_addin.large.job import Job
from creditcell_addin.large.parquet_file import Part

_SUFFIXES = (".parquet", ".parq", ".pq", "")
_BOOKKEEPING = (".", "_")
"""Spark and Hive start the names of their logs and checksums so."""


def parts_in(folder: Path, job: Job) -> tuple[list[Part], list[Path]]:
    """The Parquet files in order, and the other files, which are not scored."""
    if (folder / "_delta_log").exists():
        raise CreditcellError(
            f"{folder} is a Delta table, which keeps deleted rows: export it as Parquet first."
        )
    parts, others = [], []
    for path in sorted(_files_in(folder)):
        name = path.relative_to(folder)
        if path.suffix.lower() in _SUFFIXES:
            parts.append(Part.at(path, job, name.as_posix(), _partition(name.parent)))
        else:
            others.append(name)
    if not any(part.rows for part in parts):
        raise CreditcellError(f"{folder} holds no Parquet file with rows to score.")
    return parts, others


def _files_in(folder: Path) -> Iterator[Path]:
    try:
        entries = [path for path in folder.iterdir() if not path.name.startswith(_BOOKKEEPING)]
    except OSError as error:
        raise CreditcellError(f"{folder} cannot be read: {error.strerror}.") from None
    for path in entries:
        yield from _files_in(path) if path.is_dir() else [path]


def _partition(folders: Path) -> dict[str, str | None]:
    """
    >>> _partition(Path("2026/region=North%20East/branch=__HIVE_DEFAULT_PARTITION__"))
    {'region': 'North East', 'branch': None}
    """
    pairs = (map(unquote, name.split("=", 1)) for name in folders.parts if "=" in name)
    return {key: None if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in pairs}


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a hidden folder that becomes `path` if the block ends without an error."""
    draft = path.with_name(f".creditcell-{os.urandom(6).hex()}")
    try:
        if path.exists() and (path.is_file() or any(path.iterdir())):
            raise CreditcellError(f"{path} is there already: name a new or empty folder with -o.")
        draft.mkdir()
        yield draft
        for unfinished in list(draft.rglob(".creditcell-*")):  # A killed worker leaves one.
            unfinished.unlink(missing_ok=True)
        if path.exists():
            shutil.copymode(path, draft)
            path.rmdir()
        draft.rename(path)
    except OSError as error:
        raise CreditcellError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
