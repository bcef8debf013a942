"""A rating scale or policy kept in a file of its own."""

from pathlib import Path

from creditcell.ratings import RatingScale
from creditcell.scale_table import read_scale
from creditcell_addin.files.opening import open_book
from creditcell_addin.lending.policy import policy_of


def read_scale_file(path: Path) -> RatingScale:
    """A workbook's policy, or else the table on the file's first sheet."""
    book = open_book(path)
    if policy := policy_of(book):
        return policy
    grid = book.grid(book.sheets[0])
    return read_scale(grid.rows(), lambda row, column: f"{path.name}, {grid.address(row, column)}")
