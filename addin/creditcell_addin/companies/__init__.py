"""Companies in a workbook: the sheets that the user edits, and the memo or rows that they give."""

from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.marks import own_sheet

FACTS_ROLE, MAPPING_ROLE, RULES_ROLE = "company_facts", "company_mapping", "company_rules"


def has_companies(book: Book) -> bool:
    """Whether the workbook's statements were rated before."""
    return any(own_sheet(book, role) for role in (MAPPING_ROLE, "company_memo", "company_ratings"))
