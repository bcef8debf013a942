"""What the titles over a statement say about it."""

import re
from collections.abc import Iterable
from typing import Literal

from creditcell.companies.lines import Context
from creditcell.companies.periods import what_else

_ANALYSIS = re.compile(
    r"\b(?:ratios|^ratio$|ratio analysis|altman|z.?scores?|du ?pont|common.?size"
    r"|valuation|dcf|kpis?|dashboard|charts?|segments?"
    r"|(?:vertical|horizontal|trend) analysis|changes in (?:\S+ )?equity"
    r"|statements? of (?:stock|share)holders)\b"
)
_STATEMENTS: dict[Context, re.Pattern[str]] = {
    "balance": re.compile(r"balance.?sheet|financial (?:position|condition)|^(?:b/?s|so?fp)\b"),
    "income": re.compile(
        r"income.?(?:statement|stmt)|statements? of (?:\w+ )?(?:income|operations|earnings|profit"
        r"|loss)|profit (?:and|&|or) loss|\bp ?(?:&|n|and) ?l\b|^(?:i/?s|pl|soci)\b"
        r"|trading account|income (?:and|&) expenditure"
    ),
    "cash flow": re.compile(
        r"cash.?flows?|(?<!from )(?:operating|investing|financing) activit|^(?:s?cfs?|c/f)\b"
        r"|(?:changes?|movements?) in (?:operating|working|assets)|adjustments to reconcile"
    ),
}
_COMPANY = re.compile(
    r"(?<!\w)(?:ltd|limited|inc|incorporated|plc|llc|llp|corp|corporation|gmbh|ag|s\.?a|b\.?v|n\.?v|pvt"
    r"|pty|holdings|co|& sons)\b\.?\)?$",
    re.IGNORECASE,
)


def context_of(title: str) -> Context:
    """
    >>> context_of("Consolidated Statements of Operations"), context_of("Key ratios")
    ('income', 'analysis')
    """
    text = re.sub(
        r"\((?:in|amounts|all|dollars|except) .*?\)", "", title.lower().replace("_", " ")
    ).strip()
    if len(text) > 120 or re.search(r"hedge|reclassified|per share|accompanying|through", text):
        return None
    named = [context for context, marks in _STATEMENTS.items() if marks.search(text)]
    if _ANALYSIS.search(text) and (not named or re.search(r"common.?size|ratio|vertical", text)):
        return "analysis"
    return named[0] if len(named) == 1 else None


def scope_of(text: str) -> Literal["group", "company"] | None:
    """Whether figures are those of a group, or of its parent company alone."""
    text = text.lower()
    if re.search(r"stand.?alone|unconsolidated|^\W*(?:the )?(?:parent|company)\b(?! name|:)", text):
        return "company"
    return "group" if re.search(r"consolidated|^\W*(?:the )?group\b", text) else None


def not_annual(titles: Iterable[str]) -> str:
    """What the titles say that every column under them is, if not a whole and actual year."""
    for title in titles:
        what = what_else(title) if len(title) < 90 and not _COMPANY.search(title) else ""
        mixed = re.search(r"actual|histor|annual|years? end|twelve|12 months", title.lower())
        if what and what != "a comparison" and not mixed:
            return what
    return ""


def company_named(titles: Iterable[str]) -> str:
    """The first title that reads as a company's name.

    >>> company_named(["Balance sheet", "Financial statements - Acme Tools Ltd"])
    'Acme Tools Ltd'
    """
    pieces = (piece.strip() for title in titles for piece in re.split(r" [-–—|] |:|\n", title))
    return next((piece for piece in pieces if len(piece) < 80 and _COMPANY.search(piece)), "")
