"""The named LAMBDAs that users call, and what they share.

A borrower's `values` are a column with a row for each input: a number, empty text for a blank, or
an error. The model's own page turns them into `_cc_total` and, if it can, `_cc_reasons_of`.
"""

from creditcell.model import Model
from creditcell.results import (
    CANNOT_BE_READ,
    MOSTLY_BLANK,
    NO_PD,
    NO_PROBABILITY,
    REASONS,
    blanks_allowed,
    headings_of,
)
from creditcell_addin.formulas.inputs_page import InputsPage
from creditcell_addin.formulas.reading import Reader
from creditcell_addin.formulas.syntax import Names, for_each_input, named, texts

HELP = {
    "CREDIT_PD": "The probability of default of each borrower. With headers left out, include "
    "the header row.",
    "CREDIT_SCORE": "The score of each borrower, in points. Higher is safer.",
    "CREDIT_RATING": "The grade of each PD, on the workbook's scale unless another is given.",
    "CREDIT_DECISION": "Approve, Refer or Decline for each borrower, under the lending policy.",
    "CREDIT_REASONS": "Up to four reasons for each borrower, costliest first.",
    "CREDIT_NOTE": "Why a borrower has no PD, or which of its values training never saw.",
    "CREDIT_NOWC": "Net operating working capital: cash + receivables + inventory - payables - "
    "accrued expenses.",
}

_ERRORS = ("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A")
_FOR_ROWS = "rows, IF(ISOMITTED(headers), 0, headers), ISOMITTED(headers)"
_NO_HEADERS = (
    "A column that the model needs is absent or doubled, or the headers do not face the values."
)


def pd_of(score: str) -> str:
    return f"1 / (1 + EXP(MIN(({score} - _cc_offset) / _cc_factor, 700)))"


def no_pd(model: Model) -> str:
    return NO_PROBABILITY if model.development.response else NO_PD


def _for_rows(heading: str, answer: str) -> str:
    return f"""_cc_each({_FOR_ROWS}, "{heading}",
        LAMBDA(cell_of, address_of, LET(values, _cc_values(cell_of), {answer})))"""


def borrower_functions(model: Model, inputs: InputsPage, reasons: bool) -> Names:
    pd = f"LET(score, _cc_score(values), {pd_of('score')})"
    note = "IF(_cc_scorable(values), _cc_doubts_of(values), _cc_why(values, cell_of, address_of))"
    decision = f"""LET(decision, INDEX(grades, _cc_grade({pd}, grades), 3),
        IF(decision = "Approve", IF(_cc_doubts_of(values) = "", decision, "Refer"), decision))"""
    return {
        **_reading(model, inputs),
        **_explaining(model, inputs),
        "_cc_score": """LAMBDA(values,
            IF(_cc_scorable(values), _cc_total(values) + _cc_adjustment, NA()))""",
        "CREDIT_PD": f"LAMBDA(rows, [headers], {_for_rows(headings_of(model)[0], pd)})",
        "_cc_gap": "LAMBDA(block, labels, pds, MAX(ABS(CREDIT_PD(block, labels) - pds)))",
        "CREDIT_SCORE": f"LAMBDA(rows, [headers], {_for_rows('Score', '_cc_score(values)')})",
        "CREDIT_NOTE": f"""LAMBDA(rows, [headers],
            IFERROR({_for_rows("Note", note)}, "{_NO_HEADERS}"))""",
        "CREDIT_DECISION": f"""LAMBDA(rows, [headers], [policy], LET(
            grades, IF(ISOMITTED(policy), _cc_own_scale(), _cc_scale(policy)),
            IF(INDEX(grades, 1, 3) = "", #VALUE!, {_for_rows("Decision", decision)})))""",
        "CREDIT_REASONS": f"LAMBDA(rows, [headers], {_reasons(reasons)})",
        # A single value stays one, and does not become an array of one.
        "_cc_map": """LAMBDA(cells, answer_for,
            IF(IFERROR(ROWS(cells) * COLUMNS(cells), 1) > 1, MAP(cells, answer_for),
                answer_for(IFERROR(INDEX(cells, 1, 1), cells))))""",
        "_cc_number": f"LAMBDA(x, {Reader('x', named).number()})",
        "_cc_amount": """LAMBDA(cells, _cc_map(cells,
            LAMBDA(x, LET(amount, _cc_number(x), IF(ISNUMBER(amount), amount, NA())))))""",
        "CREDIT_NOWC": """LAMBDA(cash, receivables, inventory, payables, accrued,
            _cc_amount(cash) + _cc_amount(receivables) + _cc_amount(inventory)
            - _cc_amount(payables) - _cc_amount(accrued))""",
    }


def _reading(model: Model, inputs: InputsPage) -> Names:
    names, calls = {}, []
    for place, input_ in enumerate(model.inputs):
        name = f"_cc_category_{place + 1}" if input_.categories else "_cc_number"
        name = "_cc_date" if getattr(input_, "dates", False) else name
        names[name] = f"LAMBDA(x, {inputs.read(place, Reader('x', named))})"
        calls.append(f"{name}(x)")
    return names | {
        "_cc_values": f"""LAMBDA(cell_of, MAP(SEQUENCE({len(calls)}),
            LAMBDA(k, LET(x, cell_of(k), CHOOSE(k, {", ".join(calls)})))))""",
        "_cc_scorable": f"""LAMBDA(values,
            IFERROR(SUM(--(values = "")) <= {blanks_allowed(model)}, FALSE))""",
    }


def _explaining(model: Model, inputs: InputsPage) -> Names:
    count = len(model.inputs)
    doubts = {
        f"_cc_doubt_{place + 1}": f"""LAMBDA(x, IF(ISNUMBER(x),
            IF({inputs.unfamiliar(place, "x")}, {inputs.note(place)}, ""),
            {inputs.note(place, on_blank=True)} & ""))"""
        for place in range(count)
    }
    return doubts | {
        "_cc_joined": """LAMBDA(parts, REDUCE("", parts, LAMBDA(so_far, part,
            IF(part = "", so_far, IF(so_far = "", part, so_far & "; " & part)))))""",
        "_cc_doubts_of": f"LAMBDA(values, _cc_joined({for_each_input('_cc_doubt', count)}))",
        "_cc_shown": f"""LAMBDA(x, IF(ISERROR(x),
            IFERROR(INDEX({texts(_ERRORS)}, 1, ERROR.TYPE(x)), "an error"),
            LET(words, TRIM(x), IF(LEN(words) > 80, LEFT(words, 77) & "...", words))))""",
        "_cc_why": f"""LAMBDA(values, cell_of, address_of, LET(
            unread, _cc_joined(MAP(SEQUENCE({count}), LAMBDA(k, IF(ISERROR(INDEX(values, k, 1)),
                INDEX(HSTACK(_cc_labels), k, 1) & "{CANNOT_BE_READ}" & address_of(k)
                & " (""\" & _cc_shown(cell_of(k)) & ""\")", "")))),
            "{no_pd(model)}" & IF(unread = "",
                "{MOSTLY_BLANK}" & address_of(XMATCH(TRUE, values = "")), unread)))""",
        # The reasons are lines of one text, since MAP gives each borrower only one value.
        "_cc_costliest": f"""LAMBDA(gains, reason_of, LET(
            order, SORTBY(SEQUENCE({count}), gains, 1, SEQUENCE({count}), 1),
            REDUCE("", SEQUENCE({min(count, len(REASONS))}), LAMBDA(so_far, place, LET(
                k, INDEX(order, place, 1),
                IF(INDEX(gains, k, 1) < 0, so_far & reason_of(k) & CHAR(10), so_far))))))""",
    }


def _reasons(available: bool) -> str:
    own = 'IF(_cc_scorable(values), _cc_reasons_of(values), "")' if available else "NA()"
    columns = (
        f"""MAP(joined, LAMBDA(x, IF(x = "Reasons", "{heading}", TEXTBEFORE(
            TEXTAFTER(CHAR(10) & x & REPT(CHAR(10), 4), CHAR(10), {number}), CHAR(10)))))"""
        for number, heading in enumerate(REASONS, 1)
    )
    return f"LET(joined, {_for_rows('Reasons', own)}, HSTACK({', '.join(columns)}))"
