"""The named LAMBDAs, typed into a sheet as a user would."""

import pytest

from creditcell.results import REASONS
from creditcell.values.cells import CellError
from formulas.calculating import alike, answers, as_in_cells, embedded, workbook
from formulas.conftest import POLICY
from spreadsheets import rows_of

_GRADES = [["Grade", "PD up to", "Decision"], ["Yes", 0.03, "approve"], ["No", 1, "Decline"]]


@pytest.fixture(scope="module")
def four(loans):
    return loans.head(4)


@pytest.fixture(scope="module")
def expected(lender, four):
    return as_in_cells(lender.score(four))


@pytest.fixture(scope="module")
def ask(lender, four, tmp_path_factory):
    """Gives the cells that each formula spills, down its first column unless it is wide."""
    header, *rows = rows_of(four)
    empty = [None] * len(header)
    sums = [None, *four.iloc[:, 1:9].sum().tolist(), None, None]
    path = embedded(workbook(tmp_path_factory.mktemp("asked") / "b.xlsx", Loans=[header]), lender)
    sheets = {
        "Plain": [header, *rows],
        "Shuffled": [[f" {h.replace('_', ' ').title()}" for h in header][::-1]]
        + [row[::-1] for row in rows],
        "Report": [
            ["Loans", *empty[1:]],
            header,
            *rows[:2],
            empty,
            *rows[2:],
            ["Total", *sums[1:]],
        ],
        "Summed": [header, *rows, sums],
        "Doubled": [[*header, "Housing"], [*rows[0], "Own"]],
        "Form": list(zip(header, *rows[:2])),
        "Grades": _GRADES,
        "Disorder": [["A", 0.5], ["B", 0.2], ["C", 1]],
        "Odd": [["PD"], [0.02], [0.0200001], [None], ["0.3"], ["x"], [1.5], [CellError("#N/A")]],
    }
    workbook(path, add=True, **sheets)

    def ask(*formulas, height=1, width=1):
        blocks = answers(path, *formulas, height=height, width=width)
        return blocks if width > 1 else [[cell for (cell,) in block] for block in blocks]

    return ask


def test_a_table_in_one_call_equals_a_row_at_a_time(ask, expected):
    names = ["PD", "Score", "Decision", "Note"]
    whole = [f"CREDIT_{name.upper()}(Plain!A1:K5)" for name in names]
    headed = [f"CREDIT_{name.upper()}(Plain!A2:K5, Plain!A1:K1)" for name in names]
    single = [f"CREDIT_{name.upper()}(Plain!A3:K3, Plain!A1:K1)" for name in names]
    got = ask(*whole, *headed, *single, height=5)
    for place, name in enumerate(names):
        assert got[place] == alike([name, *expected[name]])
        assert got[place + 4] == alike([*expected[name], ""])
        assert got[place + 8] == alike([expected[name][1], *[""] * 4])


def test_reasons_spill_over_four_columns(ask, expected):
    (block,) = ask("CREDIT_REASONS(Plain!A1:K5)", height=5, width=4)
    assert block == [list(REASONS), *map(list, zip(*(expected[one] for one in REASONS)))]


def test_columns_are_matched_by_name_and_results_line_up_with_their_rows(ask, expected):
    pds = expected["PD"]
    ranges = "Shuffled!A1:K5", "Report!A1:K8", "Summed!A1:K6", "Form!A1:C11"
    got = ask(
        *(f"CREDIT_PD({one})" for one in ranges), "CREDIT_PD(Form!C1:C11, Form!A1:A11)", height=8
    )
    wanted = [["PD", *pds], ["", "PD", *pds[:2], "", *pds[2:]], ["PD", *pds], pds[:2], pds[1:2]]
    for cells, own in zip(got, wanted):
        assert cells == alike([*own, *[""] * (8 - len(own))])


def test_wrong_headings_give_an_error_and_a_note(ask):
    given = [
        "Plain!A2:J2, Plain!A1:J1",  # A column is absent,
        "Doubled!A2:L2, Doubled!A1:L1",  # or doubled,
        "Plain!B2:K2, Plain!A1:K1",  # or the values are fewer than the headings,
        "Plain!B2:L2, Plain!A1:K1",  # or have slipped by a column,
        "Plain!A2:K2",  # or there are no headings.
    ]
    got = ask(*(f"CREDIT_{name}({one})" for name in ("PD", "NOTE") for one in given))
    assert got[:5] == [["#VALUE!"]] * 5
    assert all("absent or doubled" in note for (note,) in got[5:])


def test_ratings(ask, expected):
    low, fair, weak, _ = (grade.name for grade in POLICY.grades)
    odd, chained, given, disorder = ask(
        "CREDIT_RATING(Odd!A1:A8)",
        "CREDIT_RATING(CREDIT_PD(Plain!A1:K5))",
        "CREDIT_RATING({0.03;0.031}, Grades!A1:C3)",
        "CREDIT_RATING(0.1, Disorder!A1:B3)",
        height=8,
    )
    assert odd == ["Rating", low, fair, "", weak, "#VALUE!", "#NUM!", "#N/A"]
    assert chained[:5] == ["Rating", *expected["Rating"]]
    assert (given[:2], disorder[0]) == (["Yes", "No"], "#VALUE!")


def test_a_pd_that_is_on_a_bound_but_for_rounding_has_that_grade(ask):
    assert ask("CREDIT_RATING(0.1 * (1 + 1E-14))", "CREDIT_RATING(0.1 * (1 + 1E-11))") == [
        ["Fair"],
        ["Weak"],
    ]


def test_decisions_under_another_policy(ask, expected):
    (got,) = ask("CREDIT_DECISION(Plain!A2:K5, Plain!A1:K1, Grades!A1:C3)", height=4)
    assert got == ["Approve" if pd <= 0.03 else "Decline" for pd in expected["PD"]]
    assert len(set(got)) == 2


def test_working_capital(ask):
    assert ask(
        "CREDIT_NOWC(10, 375, 615, 60, 140)",
        'CREDIT_NOWC({10;"20"}, 375, 615, 60, 140)',
        "CREDIT_NOWC(Odd!A4, 375, 615, 60, 140)",
        height=2,
    ) == [[800, ""], [800, 810], ["#N/A", ""]]
