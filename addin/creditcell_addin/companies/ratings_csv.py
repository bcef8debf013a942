"""Ratings as a CSV file."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from creditcell.atomic import replacing

_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")


def write_csv(path: Path, columns: Mapping[str, Sequence[Any]], decimal_comma: bool) -> None:
    """Beside decimal commas, fields are parted by semicolons, as a spreadsheet there expects."""

    def field(cell: Any) -> str:
        if isinstance(cell, str):
            return "'" + cell if _FORMULA.match(cell) else cell
        number = str(cell).removesuffix(".0") if cell == cell else ""
        return number.replace(".", ",") if decimal_comma else number

    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_comma else ",")
    writer.writerows([columns, *zip(*(map(field, cells) for cells in columns.values()))])
    with replacing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig"))
