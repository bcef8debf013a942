"""The credit memo: one company's rating, and all that is needed to defend it, on one page."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from creditcell.companies.accounts import WINDOW
from creditcell.companies.assessment import ADVISORY, RATED, Assessment, Assessments
from creditcell.companies.items import ITEMS
from creditcell.companies.notching import notched
from creditcell.companies.tables import MeasureRow, item_row, measure_rows
from creditcell_addin.companies.formats import figure_look, trend_look
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.charts import Axis, Chart, Series
from creditcell_addin.sheets.page import Page
from creditcell_addin.sheets.styles import Style

_COLUMNS, _WIDTH = 9, 15
_MOST_REASONS = 6
_CHART_ROWS = 10
_FIGURES = (
    "revenue", "ebit", "net_income", "total_assets", "tangible_net_worth", "nowc",
    "operating_liabilities", "nowc_cover", "free_cash_flow", "current_ratio",
    "liabilities_to_assets", "debt_to_ebitda", "interest_cover", "operating_margin",
    "receivable_days", "z_general",
)  # fmt: skip
_CHARTS: tuple[tuple[str, tuple[str, ...], Any], ...] = (
    ("NOWC and what it has to cover", ("nowc", "operating_liabilities"), "columns"),
    ("Revenue and EBIT", ("revenue", "ebit"), "columns"),
    ("Liabilities to assets", ("liabilities_to_assets",), "line and dots"),
    ("Current ratio", ("current_ratio",), "line and dots"),
)
_HEADING = styles.HEADING.but(align="left", indent=1)
_RIGHT = _HEADING.but(align="right")
_SMALL = styles.TEXT.but(size=10, colour=styles.GREY)
_TILE = Style(fill=styles.MIST, align="center")


def memo_page(sheet: str, assessed: Assessments, basis: Sequence[str]) -> Page:
    """`basis` says which model, scale and rules were used."""
    one: Assessment = assessed[0]
    page = Page(sheet, widths=dict.fromkeys(range(_COLUMNS), _WIDTH), one_page=True)
    page.put_title(
        f"Credit memo: {one.name}" if one.name else "Credit memo",
        f"As of {assessed.as_of}, on the accounts to {one.year_end}. Key figures: {one.unit}.",
    )
    memo = _Memo(page, assessed)
    memo.tiles()
    if one.faults:
        memo.heading(("To put right before a rating can be given", _COLUMNS, _HEADING))
        memo.lines(one.faults, styles.TEXT.but(colour=styles.RED.colour))
    if one.trail:
        memo.reasons_and_limit()
        memo.trail()
    memo.charts(memo.figures())
    memo.heading(("Notes", _COLUMNS, _HEADING))
    memo.lines([*one.notes, *assessed.remarks, *basis], _SMALL.but(rule=None))
    return page


class _Memo:
    def __init__(self, page: Page, assessed: Assessments) -> None:
        self.page, self.assessed = page, assessed
        self.one: Assessment = assessed[0]
        self.row = 2

    def cells(self, *cells: tuple[Any, int, Style], column: int = 0) -> None:
        """A row of values, each over some columns."""
        for value, span, look in cells:
            if span > 1:
                self.page.put_across(self.row, column, span, value, look)
            else:
                self.page.put(self.row, column, value, look)
            column += span
        self.row += 1

    def gap(self) -> None:
        self.page.heights[self.row] = 8
        self.row += 1

    def heading(self, *cells: tuple[Any, int, Style]) -> None:
        self.gap()
        self.cells(*cells)

    def lines(self, texts: Iterable[str], look: Style) -> None:
        for text in texts:
            self.cells((text, _COLUMNS, look))

    def tiles(self) -> None:
        one = self.one
        label, big = _TILE.but(size=10, colour=styles.GREY), _TILE.but(size=20, bold=True)
        light = {RATED: styles.GREEN, ADVISORY: styles.AMBER}.get(one.status, styles.RED)
        limit = one.limit.amount
        self.heading(
            ("Provisional rating" if one.provisional else "Rating", 2, label),
            ("One-year PD", 2, label),
            (f"Suggested limit, {one.unit.currency}" if limit > 0 else "Suggested limit", 2, label),
            ("Status", 3, label.but(fill=light.fill)),
        )
        self.page.heights[self.row] = 34
        big = big.but(colour=styles.NAVY)
        self.cells(
            (one.rating or "–", 2, big),
            ("–" if math.isnan(one.pd) else one.pd, 2, big.but(number_format="0.00%")),
            ("–" if math.isnan(limit) else limit, 2, big.but(number_format="#,##0", size=18)),
            (one.status, 3, big.but(colour=light.colour, fill=light.fill)),
        )

    def reasons_and_limit(self) -> None:
        one = self.one
        title = (
            f"Credit limit, in whole {one.unit.currency}"
            if one.limit.amount >= 0
            else "Credit limit"
        )
        self.heading(("What weighs most in the model", 6, _HEADING), (title, 3, _HEADING))
        top, text = self.row, styles.TEXT.but(size=10)
        reasons = [("Against", reason) for reason in one.reasons]
        if one.pd < 1:
            strengths = self.assessed.strengths[0][: _MOST_REASONS - len(reasons)]
            reasons += [("For", reason) for reason in strengths]
        for side, reason in reasons or [("Against", "It is in default")]:
            colour = styles.GREEN.colour if side == "For" else styles.RED.colour
            self.cells((f"{side}: {reason}", 6, text.but(colour=colour)))
        bottom, self.row = self.row, top
        for line in one.limit.working:
            look = text.but(bold=line is one.limit.working[-1] and not math.isnan(line.amount))
            amount = look.but(align="right", number_format="#,##0")
            self.cells((line.what, 2, look), (line.amount, 1, amount), column=6)
        self.row = max(self.row, bottom)

    def trail(self) -> None:
        self.heading(
            ("From model to rating", 2, _HEADING),
            ("Finding (every step after the model is judgement)", 4, _HEADING),
            *((text, 1, _RIGHT) for text in ("Notches", "PD", "Rating")),
        )
        for step in self.one.trail:
            left_out = step.notches is None and step is not self.one.trail[0] and step.pd < 1
            look = styles.TEXT.but(colour=styles.GREY) if left_out else styles.TEXT
            figures = (None, None) if left_out else (step.pd, step.rating)
            self._step(look, step.name, step.finding, notched(step.notches), *figures)
        final = styles.as_total(styles.TEXT)
        self._step(final, "Final", self.one.headline, None, self.one.pd, self.one.rating)

    def _step(self, look: Style, name: str, finding: str, *figures: Any) -> None:
        number = look.but(align="right", number_format="0.00%")
        self.cells((name, 2, look), (finding, 4, look), *((one, 1, number) for one in figures))

    def figures(self) -> dict[str, tuple[MeasureRow, Area]]:
        """Gives each figure that is not blank, with its cells."""
        figures, accounts = self.assessed.figures, self.assessed.accounts
        places = {year: place for place, year in enumerate(accounts.year.tolist())}
        # A missing year keeps its column, so that no chart draws a line across it.
        window = range(self.one.year - WINDOW + 1, self.one.year + 1)
        years = range(next(year for year in window if year in places), window.stop)
        measures = {one.key: one for one in measure_rows(figures)}
        rest = _COLUMNS - 3 - len(years)
        self.heading(
            ("Key figures", 2, _HEADING),
            *((str(year), 1, _RIGHT) for year in years),
            ("Trend", 1, _HEADING),
            ("", rest, _HEADING),
        )
        self.years = Area(self.row - 1, 2, self.row - 1, 1 + len(years))
        shown = {}
        for key in _FIGURES:
            one = item_row(figures, key) if key in ITEMS else measures[key]
            values = [one.values[places[year]] if year in places else math.nan for year in years]
            look = figure_look(one.measure.form, accounts)
            if any(abs(value) >= 1e9 for value in values):
                look = look.but(size=9, indent=0)
            name = one.measure.name, 2, styles.TEXT.but(bold=key == "nowc")
            if all(map(math.isnan, values)):
                self.cells(name, (one.note, _COLUMNS - 2, _SMALL))
                continue
            shown[key] = one, self.years._replace(top=self.row, bottom=self.row)
            self.cells(
                name,
                *((value, 1, look.but(bold=key == "nowc")) for value in values),
                (one.trend, 1, trend_look(one.trend)),
                (one.note, rest, _SMALL),
            )
        return shown

    def charts(self, figures: dict[str, tuple[MeasureRow, Area]]) -> None:
        self.gap()
        self.page.charts += list(self._charts(figures))
        self.row += _CHART_ROWS * bool(self.page.charts)

    def _charts(self, figures: dict[str, tuple[MeasureRow, Area]]) -> Iterator[Chart]:
        possible = [chart for chart in _CHARTS if chart[1][0] in figures]
        for left, (title, keys, look) in zip(range(0, _COLUMNS, 3), possible):
            rows = [figures[key] for key in keys if key in figures]
            series = (Series(one.measure.name, self.years, area, look) for one, area in rows)
            number_format = self.page.cells[rows[0][1][:2]][1].number_format
            y = Axis(number_format=number_format.replace(".0%", "%"), low=_floor(rows))
            area = Area(self.row, left, self.row + _CHART_ROWS - 1, left + 2)
            yield Chart(title, area, tuple(series), Axis(), y)


def _floor(rows: list[tuple[MeasureRow, Area]]) -> float | None:
    """An axis that does not start at nil makes a small move look large."""
    return None if any(value < 0 for one, _ in rows for value in one.values[-WINDOW:]) else 0
