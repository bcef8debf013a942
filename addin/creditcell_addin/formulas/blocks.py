"""Tables on a page, whose cells formulas refer to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area, address
from creditcell_addin.sheets.page import Highlight, Page
from creditcell_addin.sheets.styles import Style


@dataclass
class Block:
    """Headings in row `top`, and under them rows that are counted from 0."""

    page: Page
    top: int
    looks: Mapping[str, Style]
    rows: list[Sequence[Any]] = field(default_factory=list)
    left: int = 0

    def area(self, heading: str, first: int = 0, count: int | None = None) -> Area:
        column = self.left + list(self.looks).index(heading)
        last = len(self.rows) if count is None else first + count
        return Area(self.top + 1 + first, column, self.top + last, column)

    def cells(self, heading: str, first: int = 0, count: int | None = None) -> str:
        return self.area(heading, first, count).on(self.page.name)

    def cell(self, heading: str, row: int) -> str:
        return self.cells(heading, row, 1)

    def beside(self, heading: str, above: int = 0) -> str:
        """A cell of the row that is about to be added, as that row's formulas refer to it."""
        return self.area(heading, len(self.rows) - above, 1).a1

    def put(self, hidden: Iterable[str] = (), about: str = "") -> int:
        """Write the table, and return the row at which something else can start under it."""
        if about:
            self.page.put(self.top - 1, self.left, about, styles.REMARK)
        looks = list(self.looks.values())
        self.page.put_table(self.top, self.left, list(self.looks), self.rows, looks)
        for heading in hidden:
            self.page.put(self.top, self.area(heading).left, heading)
            self.page.widths[self.area(heading).left] = 0
        return self.top + len(self.rows) + 3


def watch(page: Page, areas: Iterable[Area]) -> list[str]:
    """Keep a hidden copy of some cells, and colour those that come to differ from it.

    Returns formulas that are all 0 as long as nothing does.
    """
    shift = page.area.right + 2
    changes = []
    for area in areas:
        copy = area._replace(left=area.left + shift, right=area.right + shift)
        for column in area.columns:
            page.widths[column + shift] = 0
            for row in area.rows:
                page.put(row, column + shift, page.cells[row, column][0])
        differs = f"{address(*area[:2])}<>{address(*copy[:2])}"
        page.highlights.append(Highlight(area, differs, styles.RED))
        own = area.on(page.name)
        changes.append(
            f"SUMPRODUCT(--({own} <> {copy.on(page.name)})) + ABS(ROWS({own}) - {len(area.rows)})"
        )
    return changes
