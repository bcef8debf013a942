"""Each borrower's PD, and what follows from it."""

from creditcell.errors import CreditcellError
from creditcell.results import REASONS, headings_of
from creditcell.values.cells import is_blank
from creditcell_addin.excel.arguments import Argument
from creditcell_addin.excel.call import Call
from creditcell_addin.excel.error_values import NOT_AVAILABLE
from creditcell_addin.excel.functions import cell_function
from creditcell_addin.excel.functions.models import MODEL
from creditcell_addin.excel.scored_rows import ScoredRows

ROWS = "The borrowers, one in each row. With headers left out, include the header row."
HEADERS = "The headings above those cells, or the labels beside them in a form."
POLICY = "A lending policy's range. Left out, the workbook's policy, or else the model's."

Given = Argument | None


@cell_function("=CREDIT_PD(Loans[#All])", rows=ROWS, headers=HEADERS, model=MODEL)
def credit_pd(call: Call, rows: Argument, headers: Given = None, model: Given = None) -> object:
    """The probability of default of each borrower.

    A row that cannot be scored gives `#N/A`, and `CREDIT_NOTE` says why.
    """
    scored = ScoredRows(rows, headers, call.model(model))
    return scored.spill({headings_of(scored.results.model)[0]: scored.results.pd})


@cell_function("=CREDIT_SCORE(B2:K2, $B$1:$K$1)", rows=ROWS, headers=HEADERS, model=MODEL)
def credit_score(call: Call, rows: Argument, headers: Given = None, model: Given = None) -> object:
    """The score of each borrower, in points. Higher is safer.

    Unless training set another scale, 600 points are odds of 50 to 1, and 20 more double the odds.
    """
    scored = ScoredRows(rows, headers, call.model(model))
    return scored.spill({"Score": scored.results.score})


@cell_function("=CREDIT_REASONS(B2:K2, $B$1:$K$1)", rows=ROWS, headers=HEADERS, model=MODEL)
def credit_reasons(
    call: Call, rows: Argument, headers: Given = None, model: Given = None
) -> object:
    """Up to four reasons for each borrower: what costs most against the average borrower.

    Four columns, costliest first. Inside an Excel table, where nothing can spill, pick one with
    `INDEX(CREDIT_REASONS(...), 1)`.
    """
    scored = ScoredRows(rows, headers, call.model(model))
    return scored.spill(dict(zip(REASONS, scored.results.reasons)))


@cell_function(
    "=CREDIT_NOTE(B2:K2, $B$1:$K$1)", refusal_as_text=True, rows=ROWS, headers=HEADERS, model=MODEL
)
def credit_note(call: Call, rows: Argument, headers: Given = None, model: Given = None) -> object:
    """Why a borrower has no PD, or which of its values training never saw.

    It is empty for an ordinary row. Where the other functions give `#VALUE!` for the same
    arguments, this one gives the reason as text.
    """
    scored = ScoredRows(rows, headers, call.model(model))
    return scored.spill({"Note": scored.results.notes})


@cell_function(
    "=CREDIT_DECISION(B2:K2, $B$1:$K$1, CreditModel, CreditPolicy)",
    rows=ROWS,
    headers=HEADERS,
    model=MODEL,
    policy=POLICY,
)
def credit_decision(
    call: Call, rows: Argument, headers: Given = None, model: Given = None, policy: Given = None
) -> object:
    """Approve, Refer or Decline for each borrower, under the lending policy.

    A borrower with a note is never approved: `Approve` becomes `Refer`.
    """
    scored = ScoredRows(rows, headers, call.model(model), call.policy(policy))
    if not scored.results.scale.has_policy:
        raise CreditcellError(
            "There is no lending policy: click Lending policy, or give a range with a decision "
            "for each grade."
        )
    return scored.spill({"Decision": scored.results.decision})


@cell_function(
    "=CREDIT_RESULTS(Loans[#All], , CreditModel, CreditPolicy)",
    rows=ROWS,
    headers=HEADERS,
    model=MODEL,
    policy=POLICY,
)
def credit_results(
    call: Call, rows: Argument, headers: Given = None, model: Given = None, policy: Given = None
) -> object:
    """Every result column for each borrower.

    PD, Score, Rating, Reason 1 to Reason 4 and Note; with a policy also Decision, Rate and Limit.
    """
    scored = ScoredRows(rows, headers, call.model(model), call.policy(policy))
    return scored.spill(scored.results.columns())


@cell_function(
    "=CREDIT_EXPLAIN(B2:K2, $B$1:$K$1)", rows="One borrower.", headers=HEADERS, model=MODEL
)
def credit_explain(
    call: Call, rows: Argument, headers: Given = None, model: Given = None
) -> object:
    """The points that each input added to one borrower's score, or took away.

    A table of Input, Value and Points, costliest first. It starts from the average borrower's
    score and adds up to this borrower's.
    """
    results = ScoredRows(rows, headers, call.model(model)).results
    table = results.table
    if len(table) > 1:
        raise CreditcellError(f"Give one borrower to explain, not {len(table):,}.")
    if not len(table):
        return ""
    if results.unscored[0]:
        return NOT_AVAILABLE
    lines = []
    for input_, gain in zip(results.model.inputs, results.gains[:, 0]):
        value = table.columns[table.find(input_.name)][0]
        lines.append((input_.label, "" if is_blank(value) else value, gain))
    return [
        ("Input", "Value", "Points"),
        ("Average borrower", "", results.average_score),
        *sorted(lines, key=lambda line: line[2]),
        ("Score", "", results.score[0]),
    ]
