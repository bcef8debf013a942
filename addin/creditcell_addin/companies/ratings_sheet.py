"""A portfolio's ratings, with a row for each company."""

from collections.abc import Sequence

import numpy as np

from creditcell.companies.assessment import ADVISORY, CHALLENGED, UNRATED, Assessments
from creditcell.results import REASONS
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area, address
from creditcell_addin.sheets.edits import Edit, PutColumn
from creditcell_addin.sheets.marks import put_own_page
from creditcell_addin.sheets.page import Highlight, Page

_HEADER_ROW = 4
_NUMBERS = {
    "Year": "0",
    "PD": "0.00%",
    "Model PD": "0.00%",
    "Limit": "#,##0",
    "NOWC": "#,##0",
    "NOWC cover": "0.00",
    "Current ratio": "0.00",
    "Liabilities to assets": "0.0%",
    "Altman Z''": "0.00",
}
_WIDEST = dict.fromkeys(REASONS, 80) | {"Adjustments": 80, "Note": 120}
_LIGHTS = {ADVISORY: styles.AMBER, CHALLENGED: styles.RED, UNRATED: styles.RED}


def ratings_edits(
    sheet: str, assessed: Assessments, notes: Sequence[str], show: bool
) -> list[Edit]:
    columns = assessed.columns
    names = list(columns)
    area = Area(_HEADER_ROW, 0, _HEADER_ROW + len(assessed), len(columns) - 1)
    page = Page(sheet, frozen=(_HEADER_ROW + 1, names.index("Company") + 1), filter=area)
    page.landscape = True
    page.put_title("Company ratings", f"As of {assessed.as_of}, on each company's latest year.")
    page.put_across(2, 0, 12, " ".join(notes), styles.REMARK)
    page.heights[_HEADER_ROW] = 32
    rows = np.arange(area.top + 1, area.bottom + 1)
    edits: list[Edit] = []
    for column, (heading, cells) in enumerate(columns.items()):
        number_format = _NUMBERS.get(heading)
        align = "right" if number_format else "left"
        # Centred, so that the filter's button hides nothing.
        look = styles.HEADING.but(align="center") if number_format else styles.HEADING
        page.put(_HEADER_ROW, column, heading, look.but(indent=0 if number_format else 1))
        texts = (f"{one:,.0f}.00" if number_format else str(one) for one in set(cells))
        longest = min(max(map(len, texts)), _WIDEST.get(heading, 40))
        page.widths[column] = max(longest + 2, max(map(len, heading.split())) + 6)
        values = np.array(cells, dtype=float if number_format else object)
        edits.append(PutColumn(sheet, column, rows, values, number_format, align=align))  # type: ignore[arg-type]
    status = area.column(names.index("Status"))._replace(top=area.top + 1)
    first = address(*status[:2])
    page.highlights += [Highlight(status, f'{first}="{w}"', look) for w, look in _LIGHTS.items()]
    return [*put_own_page(page, "company_ratings", show, area), *edits]
