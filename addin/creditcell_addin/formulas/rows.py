"""The LAMBDAs that find the borrowers in a range, and each input's cell by its heading."""

from creditcell_addin.formulas.inputs_page import key_of
from creditcell_addin.formulas.syntax import Names, texts

_TOTALS = ("total", "totals", "totale", "totaal", "sum", "summe", "gesamt")
_WHOLE_TOTALS = ("gesamtsumme", "gesamtergebnis")
_STATISTICS = ("average", "avg", "mean", "median", "count", "min", "minimum", "max", "maximum")
_NEAR_THE_TOP = 60

FUNCTIONS: Names = {
    # HSTACK makes an array of a single value, which not every engine will search or index.
    "_cc_columns": f"""LAMBDA(labels, LET(keys, IFERROR({key_of("labels")}, ""),
        MAP(HSTACK(_cc_headings), LAMBDA(wanted, LET(hits, HSTACK(EXACT(keys, wanted)),
            IF(SUM(--hits) = 1, XMATCH(TRUE, hits), 0))))))""",
    # Where the headings are: in the first row that has them all, or else down the first column.
    "_cc_header_row": f"""LAMBDA(block, k, IF(k > MIN(ROWS(block), {_NEAR_THE_TOP}), 0,
        IF(MIN(_cc_columns(INDEX(block, k, 0))) > 0, k, _cc_header_row(block, k + 1))))""",
    "_cc_faces": """LAMBDA(block, labels, IF(ROWS(labels) > 1,
        AND(COLUMNS(labels) = 1, ROWS(labels) = ROWS(block), IFERROR(
            _cc_in_line(block, labels, MIN(ROW(block)) - MIN(ROW(labels)), ROWS(block)), TRUE)),
        AND(COLUMNS(labels) = COLUMNS(block), IFERROR(
            _cc_in_line(block, labels, MIN(COLUMN(block)) - MIN(COLUMN(labels)), COLUMNS(block)),
            TRUE))))""",
    "_cc_in_line": """LAMBDA(block, labels, shift, span,
        IF(OR(shift = 0, ABS(shift) >= span), TRUE,
            IFERROR(SHEET(block) <> SHEET(labels), FALSE)))""",
    # Only text compares as greater than empty text; TRUE and errors count with it.
    "_cc_words": """LAMBDA(cells, SUM(--IFERROR(cells > "", TRUE)))""",
    "_cc_label": """LAMBDA(cells, LET(place, XMATCH(TRUE, IFERROR(cells > "", TRUE)),
        words, IFERROR(INDEX(cells, place) & "", ""),
        LOWER(TRIM(SUBSTITUTE(SUBSTITUTE(SUBSTITUTE(words, ":", " "), "-", " "), ".", " ")))))""",
    "_cc_sums_up": """LAMBDA(block, LET(sums, MAP(SEQUENCE(COLUMNS(block)), LAMBDA(j, LET(
            x, INDEX(block, ROWS(block), j),
            IF(ISNUMBER(x), IF(x = 0, 0,
                IF(IFERROR(ABS(SUM(INDEX(block, 0, j)) / x - 2) < 0.000001, FALSE), 1, -1)), 0)))),
        SUM(sums) > 0))""",
    # 1 for a borrower, 0 for an empty or totals row, and -1 for a row that may be either.
    "_cc_is_borrower": f"""LAMBDA(block, k, first, LET(
        cells, INDEX(block, k, 0),
        words, _cc_words(cells),
        at_foot, AND(k = ROWS(block), k > first),
        IF(words > 1, 1, IF(words = 0,
            IF(SUM(LEN(cells)) = 0, 0, IF(AND(at_foot, k > first + 2), 1 - _cc_sums_up(block), 1)),
            LET(label, _cc_label(cells),
                bare, SUBSTITUTE(SUBSTITUTE(SUBSTITUTE(label, " ", ""), "grand", ""), "sub", ""),
                IF(OR(bare = {texts(_TOTALS + _WHOLE_TOTALS)}), 0,
                IF(ROWS(block) = first, 1,
                IF(OR(TEXTBEFORE(label & " ", " ") = {texts(_TOTALS)},
                        TEXTAFTER("- " & label, " ", -1) = {texts(_TOTALS)}),
                    IF(_cc_words(INDEX(block, first, 0)) = 1, -1, 0),
                IF(AND(at_foot, OR(SUBSTITUTE(label, "weighted ", "") = {texts(_STATISTICS)})),
                    IF(SUM(--IFERROR(INDEX(block, 0, 1) = label, FALSE)) = 1, -1, 1), 1)))))))))""",
    "_cc_each": """LAMBDA(block, labels, headed, heading, answer_for, IF(headed,
        LET(top, _cc_header_row(block, 1), IF(top > 0,
            _cc_walk(block, INDEX(block, top, 0), FALSE, top, heading, answer_for),
            _cc_walk(block, INDEX(block, 0, 1), TRUE, 1, heading, answer_for))),
        IF(_cc_faces(block, labels),
            _cc_walk(block, labels, ROWS(labels) > 1, 0, heading, answer_for), #VALUE!)))""",
    "_cc_walk": """LAMBDA(block, labels, downwards, top, heading, answer_for, LET(
        places, _cc_columns(labels),
        cells, IF(ROWS(block) * COLUMNS(block) = 1, HSTACK(IF(ISBLANK(block), "", block)), block),
        address_at, LAMBDA(i, j, IFERROR(
            ADDRESS(MIN(ROW(block)) + i - 1, MIN(COLUMN(block)) + j - 1, 4),
            "row " & i & ", column " & j)),
        in_row, LAMBDA(i, IF(i <= top, IF(i = top, heading, ""), LET(
            verdict, _cc_is_borrower(cells, i, top + 1),
            IF(verdict = 0, "", IF(verdict < 0, NA(), answer_for(
                LAMBDA(k, INDEX(cells, i, INDEX(places, k, 1))),
                LAMBDA(k, address_at(i, INDEX(places, k, 1))))))))),
        in_column, LAMBDA(j, IF(SUM(IFERROR(LEN(INDEX(block, 0, j)), 1)) = 0, "", answer_for(
            LAMBDA(k, INDEX(block, INDEX(places, k, 1), j)),
            LAMBDA(k, address_at(INDEX(places, k, 1), j))))),
        IF(MIN(places) = 0, #VALUE!, IF(downwards,
            IF(COLUMNS(block) = top + 1, in_column(top + 1),
                MAP(SEQUENCE(COLUMNS(block) - top, 1, top + 1), in_column)),
            IF(ROWS(block) = 1, in_row(1), MAP(SEQUENCE(ROWS(block)), in_row))))))""",
}
