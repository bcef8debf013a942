"""The sheet that scores made-up borrowers against stored answers, and says PASS or FAIL."""

from creditcell.results import REASONS, headings_of
from creditcell.table import Table
from creditcell_addin.formulas.compiled import Compiled
from creditcell_addin.formulas.grades import by_grade
from creditcell_addin.formulas.probes import probes
from creditcell_addin.formulas.results import LINE, Borrower, result_formulas, result_values
from creditcell_addin.formulas.syntax import formula
from creditcell_addin.lending.workbook_model import AS_TRAINED, EMBEDDED_STATE
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area, address
from creditcell_addin.sheets.page import Formula, Highlight, Page
from creditcell_addin.sheets.styles import Style

CHECK = "CreditCheck"
VERDICT = Area.at(3, 1)
_TOP = 11
_FIRST_INPUT = 2
_TOLERANCE = 1e-9
_PD = styles.NUMBER.but(number_format="0.0000%")
_BADGE = styles.GREEN.but(bold=True, align="center")


def check_page(name: str, compiled: Compiled, classic: bool) -> Page:
    page = Page(name, landscape=True)
    page.put_title(
        "Model check", "This spreadsheet scores made-up borrowers, and must match stored answers."
    )
    outcomes, scored = _put_borrowers(page, compiled, classic)
    tests = {
        "Every row below gives its stored answers": (
            f'SUMPRODUCT(--({outcomes.fixed} = "PASS")) = {len(outcomes.rows)}'
        ),
        "The model's numbers are as trained": f'{EMBEDDED_STATE} = "{AS_TRAINED}"',
        "The policy has no gap, overlap or disorder": "_cc_policy_is_sound",
    }
    if not classic:
        # NOW makes a spreadsheet work this out on opening, and not show a stored PASS.
        tests["This spreadsheet has LAMBDA (if not, embed with --classic)"] = (
            "AND(NOW() > 0, CREDIT_NOWC(5, 4, 3, 2, 1) = 9)"
        )
        tests["A whole table in one call agrees"] = scored
    cells = []
    for row, (label, test) in enumerate(tests.items(), VERDICT.top + 2):
        page.put(row, 0, label, styles.LABEL)
        page.widen(0, len(label))
        cells.append(page.put(row, 1, _passes(test), _BADGE.but(bold=False)))
    page.put(VERDICT.top, 0, "Verdict", styles.SECTION)
    verdict = _passes("AND(" + ", ".join(f'{cell.a1} = "PASS"' for cell in cells) + ")")
    page.put(*VERDICT[:2], verdict, _BADGE.but(size=18))
    page.heights[VERDICT.top] = 32
    page.widen(1, 14)
    column = VERDICT.around(outcomes)
    page.highlights.append(Highlight(column, f'{VERDICT.a1}="FAIL"', styles.RED))
    return page


def _passes(test: str) -> Formula:
    return formula(f'IF(IFERROR({test}, FALSE), "PASS", "FAIL")', "PASS")


def _put_borrowers(page: Page, compiled: Compiled, classic: bool) -> tuple[Area, str]:
    """Returns the cells that judge each row, and a test of all the scored rows in one call."""
    names, made_up = compiled.model.input_names, probes(compiled.model)
    table = Table(
        names,
        list(zip(*(cells for _, cells in made_up))),
        lambda row, column: address(_TOP + 1 + row, _FIRST_INPUT + column),
    )
    values = result_values(compiled, table, classic)
    first = headings_of(compiled.model)[0]
    # What follows from the PD by the policy has no stored answer, since the policy may be edited.
    skipped = {"Decision", "Rate", "Limit", "Predicted"} | (set() if classic else {"Score"})
    live = [heading for heading in values if heading not in skipped]
    kept = [heading for heading in (first, *REASONS, "Note") if heading in live]
    headings = ["Tries", "Outcome", *names, *live, *(f"Stored {heading}" for heading in kept)]
    columns = {heading: place for place, heading in enumerate(live, _FIRST_INPUT + len(names))}
    answers = {heading: place for place, heading in enumerate(kept, len(headings) - len(kept))}
    headers = Area(_TOP, _FIRST_INPUT, _TOP, _FIRST_INPUT + len(names) - 1)

    body = []
    for place, (tries, cells) in enumerate(made_up):
        row = _TOP + 1 + place
        results = {heading: Area.at(row, column) for heading, column in columns.items()}
        inputs = [Area.at(row, column) for column in headers.columns]
        borrower = Borrower(headers, inputs[0].around(inputs[-1]), inputs, results)
        formulas = result_formulas(compiled, borrower, classic)
        own = {heading: values[heading][place] for heading in live}
        pairs = {h: (results[h].a1, address(row, column)) for h, column in answers.items()}
        scored = isinstance(own[first], float)
        test = _agrees(pairs, results.get("Rating")) if scored else f"ISNA({pairs[first][0]})"
        body.append(
            [tries, _passes(test), *cells]
            + [Formula(formulas[heading], own[heading]) for heading in live]
            + [(own[heading] or None) if scored else None for heading in kept]
        )
    looks = [styles.TEXT, styles.TEXT.but(align="center", indent=0)]
    looks += [styles.TEXT if one.categories else styles.NUMBER for one in compiled.model.inputs]
    looks += [_look(heading, first) for heading in (*live, *kept)]
    area = page.put_table(_TOP, 0, headings, body, looks)

    rows = area._replace(bottom=area.bottom - 1)
    block = rows._replace(left=headers.left, right=headers.right).fixed
    gap = f"_cc_gap({block}, {headers.fixed}, {rows.column(answers[first]).fixed})"
    return area.column(1), f"{gap} < {_TOLERANCE:.9f}"


def _agrees(pairs: dict[str, tuple[str, str]], rating: Area | None) -> str:
    (pd, stored_pd), *words = pairs.values()
    tests = [f"ABS({pd} - {stored_pd}) < {_TOLERANCE:.9f}"]
    tests += [f"EXACT({live}, {stored})" for live, stored in words]
    if rating:
        tests.append(f"EXACT({rating.a1}, {by_grade(stored_pd, '_cc_grades')})")
    return f"AND({', '.join(tests)})"


def _look(heading: str, first: str) -> Style:
    if heading == first:
        return _PD
    return styles.NUMBER if heading.startswith((LINE, "Score")) else styles.TEXT
