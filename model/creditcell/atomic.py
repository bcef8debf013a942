"""Writing a file so that it is either replaced whole or left as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from creditcell.errors import CreditcellError


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """A path that no file has: "stem.suffix", or else "stem-2.suffix" and so on."""
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` if the block ends without an error."""
    target = path.resolve()
    draft = target.with_name(f".creditcell-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise CreditcellError(f"{path} is read-only: choose another output file.")
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except PermissionError:
        raise CreditcellError(
            f"{path} cannot be written: close it if it is open, or choose another output file."
        ) from None
    except OSError as error:
        raise CreditcellError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()
