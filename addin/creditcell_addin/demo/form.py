"""The sheet on which one types an applicant, and sees the assessment and its place on the curve."""

from collections.abc import Mapping, Sequence

import numpy as np

from creditcell.model import Model
from creditcell.results import REASONS
from creditcell_addin.demo.lender import look_of
from creditcell_addin.lending.policy import decision_highlights
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.charts import Axis, Chart, Series
from creditcell_addin.sheets.edits import PutPage
from creditcell_addin.sheets.page import Choices, Formula, Page

SHEET = "Applicant"
APPLICANT: Mapping[str, object] = {
    "annual_income": 41_000, "loan_amount": 12_000, "debt_to_income": 0.31,
    "card_utilisation": 0.52, "late_payments": 0, "recent_inquiries": 1, "years_employed": 4,
    "housing": "Rent", "purpose": "Car",
}  # fmt: skip

_CURVE_SHEET = "Curve"
_TOP, _LEFT = 4, 3
_TILES = {
    "PD": "0.00%", "Rating": "General", "Decision": "General",
    "Score": "0", "Rate": "0.0%", "Limit": "#,##0",
}  # fmt: skip
_TILE = styles.Style(size=20, bold=True, colour=styles.NAVY, fill=styles.MIST, align="center")
_CAPTION = styles.REMARK.but(fill=styles.MIST, align="center")
_LOWEST_SCORE, _HIGHEST_SCORE = 400, 700


class Form:
    """Knows where its cells are. The caller says with which formulas they are worked out."""

    def __init__(self, model: Model, headings: Sequence[str]) -> None:
        self._model = model
        self.cells = {input_.label: APPLICANT[input_.name] for input_ in model.inputs}
        self.labels = Area(_TOP, 0, _TOP + len(model.inputs) - 1, 0)
        self.results = {
            heading: Area.at(_TOP + 1, column) for column, heading in enumerate(_TILES, _LEFT)
        }
        for row, heading in enumerate((*REASONS, "Note"), self.labels.bottom + 3):
            self.results[heading] = Area.at(row, 0)
        self._workings = [heading for heading in headings if heading not in self.results]
        for row, heading in enumerate(self._workings, _TOP):
            self.results[heading] = Area.at(row, _LEFT + len(_TILES))

    def pages(self, formulas: Mapping[str, Formula], subtitle: str) -> list[PutPage]:
        page = Page(SHEET, widths={0: 24, 1: 22, 2: 4}, landscape=True, one_page=True)
        page.put_title("Loan application", subtitle)
        bottom = self.results["Note"].top
        page.heights |= dict.fromkeys(range(_TOP - 1, bottom), 22.5) | {bottom: 36}
        self._put_entries(page)
        self._put_assessment(page, formulas)
        self._put_reasons(page, formulas)
        for heading in self._workings:
            page.put(*self.results[heading][:2], formulas[heading])
            page.widths[self.results[heading].left] = 0
        curve, chart = self._curve(Area(_TOP + 4, _LEFT, bottom, _LEFT + len(_TILES) - 1))
        page.charts.append(chart)
        return [PutPage(page, activate=True), PutPage(curve)]

    def _put_entries(self, page: Page) -> None:
        page.put(_TOP - 1, 0, "Applicant", styles.SECTION)
        for row, input_ in enumerate(self._model.inputs, _TOP):
            code = look_of(input_.name).number_format
            look = styles.ENTRY.but(number_format=code, align="right", indent=1)
            page.put(row, 0, input_.label, styles.PLAIN)
            cell = page.put(row, 1, self.cells[input_.label], look)
            if input_.categories:
                page.choices.append(Choices(cell, input_.categories))

    def _put_assessment(self, page: Page, formulas: Mapping[str, Formula]) -> None:
        page.put(_TOP - 1, _LEFT, "Assessment", styles.SECTION)
        for heading, code in _TILES.items():
            cell = self.results[heading]
            page.widths[cell.left] = 15
            page.put(_TOP, cell.left, heading, _CAPTION)
            page.put(*cell[:2], formulas[heading], _TILE.but(number_format=code))
            page.merged.append(cell._replace(bottom=cell.bottom + 1))
        page.highlights += decision_highlights(self.results["Decision"])

    def _put_reasons(self, page: Page, formulas: Mapping[str, Formula]) -> None:
        page.put(self.labels.bottom + 2, 0, "What costs the most points", styles.SECTION)
        for heading in REASONS:
            page.put_across(self.results[heading].top, 0, 2, formulas[heading], styles.TEXT)
        note = styles.REMARK.but(colour=styles.AMBER.colour)
        page.put_across(self.results["Note"].top, 0, 2, formulas["Note"], note)

    def _curve(self, area: Area) -> tuple[Page, Chart]:
        page = Page(_CURVE_SHEET, hidden=True)
        scores = np.arange(_LOWEST_SCORE, _HIGHEST_SCORE + 1, 5.0)
        rows = zip(scores.tolist(), self._model.points.pd(scores).tolist())
        points = page.put_table(0, 0, ["Score", "PD"], rows, [styles.WHOLE, styles.PD])
        score, pd = self.results["Score"], self.results["PD"]
        series = (
            Series("Model", points.column(0), points.column(1), "line", sheet=_CURVE_SHEET),
            Series("This applicant", score, pd, "dots"),
        )
        x = Axis("Score", "0", _LOWEST_SCORE, _HIGHEST_SCORE)
        y = Axis("Probability of default", "0%", 0, 1)
        return page, Chart("Place on the logistic curve", area, series, x, y, scatter=True)
