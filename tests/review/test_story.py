"""Three month-ends of one loan book, on a closed file and in an open workbook."""

import datetime as dt
import math

import pandas as pd
import pytest

import creditcell
from creditcell_addin.demo.borrowers import borrowers, past_loans
from fake_excel import Excel
from spreadsheets import cells, edit, rows_of, workbook

POLICY = [
    ["Grade", "PD up to", "Decision", "Rate", "Limit"],
    ["A", 0.01, "Approve", 0.05, 30_000],
    ["B", 0.04, "Approve", 0.08, 15_000],
    ["C", 1, "Refer", 0.15, 5_000],
]
TERMS = {row[0]: row[2:] for row in POLICY[1:]} | {"D": ["Decline", None, None]}


class Closed:
    """The analyst edits the file, and runs the command."""

    def __init__(self, path, cli):
        self.path, self.cli = path, cli

    def write(self, address, rows):
        sheet, corner = address.split("!")

        def change(book):
            first = book[sheet][corner]
            for row, values in enumerate(rows):
                for column, value in enumerate(values):
                    first.offset(row, column).value = value

        edit(self.path, change)

    def read(self, sheet):
        return cells(self.path, sheet)

    def refresh(self, as_of, identifier=None):
        chosen = ["--id", identifier] if identifier else []
        return self.cli("refresh", self.path, "--as-of", as_of, "--in-place", *chosen)[1]

    def saved(self):
        return self.path


class Open:
    """The analyst stays in Excel, and presses the button."""

    def __init__(self, path, cli):
        self.path, self.excel = path, Excel(path)
        self.write, self.read = self.excel.write, self.excel.read

    def refresh(self, as_of, identifier=None):
        answers = [identifier, as_of] if identifier else [as_of]
        return self.excel.press("refresh_ratings", *answers, at="Loans!A2")

    def saved(self):
        self.excel.save(copy := self.path.with_name("saved.xlsx"))
        return copy


def grade(pd_):
    return next(row[0] for row in POLICY[1:] if pd_ <= row[1])


def shown(book):
    headings, *rows = book.read("Loans")
    found = pd.DataFrame(rows, columns=headings, dtype=object).replace("", None)
    return found[found["loan_id"].notna()].set_index("loan_id")


def paste(book, extract, over):
    blank = [[None] * extract.shape[1]] * max(len(over) - len(extract), 0)
    book.write("Loans!A1", rows_of(extract) + blank)


def check(book, extract, model, previous, overrides):
    """Compare every row with what the rules give when they are applied one borrower at a time."""
    found, finals = shown(book), {}
    assert found.index.tolist() == extract["loan_id"].tolist()
    for loan, pd_ in zip(extract.itertuples(), model.predict_pd(extract)):
        row = found.loc[loan.loan_id]
        pd_, rating = (1, "D") if loan.days_past_due >= 90 else (pd_, grade(pd_))
        final = finals[loan.loan_id] = overrides.get(loan.loan_id, rating)
        before = previous.get(loan.loan_id)
        assert row["PD"] == pytest.approx(pd_, rel=1e-14)
        assert row[["Rating", "Final rating", "Previous rating"]].tolist() == [
            rating,
            final,
            before,
        ]
        assert row[["Rate", "Limit"]].tolist() == TERMS[final][1:]
        assert row["Decision"] == TERMS[final][0] or (row["Decision"] == "Refer" and row["Note"])
        moved = {True: "▲ Upgrade", False: "▼ Downgrade"}[final < before] if before else "New"
        assert row["Change"] == (moved if previous and final != before else None)
        assert final == "D" or grade(row["Final PD"]) == final
        assert row["Expected loss"] == pytest.approx(row["Final PD"] * 0.45 * loan.balance)

    page = {row[0]: row for row in reversed(book.read("Review"))}
    for name in set(finals.values()):
        own = extract["loan_id"].map(finals) == name
        assert [page[name][1], page[name][3]] == [own.sum(), extract["balance"][own].sum()]
    assert page["Total"][3] == extract["balance"].sum() and page["Difference"][3] == 0
    assert page["Total"][5] == pytest.approx(found["Expected loss"].sum())
    listed = {(row[0], row[1]) for row in book.read("Movements")[4:] if row[0]}
    limits = extract["loan_id"].map(lambda one: TERMS[finals[one]][2] or math.inf)
    assert listed == (
        {("New", one) for one in finals.keys() - previous.keys() if previous}
        | {("Departed", one) for one in previous.keys() - finals.keys()}
        | {("Over limit", one) for one in extract["loan_id"][extract["balance"] > limits]}
    )
    return finals


@pytest.mark.parametrize("way", [Closed, Open])
def test_three_months(way, cli, history, tmp_path):
    scale = creditcell.read_scale(POLICY)
    first = creditcell.train(history, "default", scale=scale, folds=0)
    first.save(tmp_path / "loans.json")
    everyone = borrowers(34, seed=3).assign(balance=lambda f: f["loan_amount"], days_past_due=0)
    october = everyone[:30]
    path = workbook(tmp_path / "book.xlsx", october)
    cli("score", path, "--model", tmp_path / "loans.json", "--in-place")
    book = way(path, cli)

    assert "30 borrowers" in book.refresh("2026-10-31", "loan_id")
    ratings = then = check(book, october, first, {}, {})
    helped = next(one for one in everyone["loan_id"][6:] if ratings[one] == "C")

    november = everyone[2:].sample(frac=1, random_state=1)
    november.loc[[2, 3], "days_past_due"] = 90, 89
    november.loc[[4, 5], ["debt_to_income", "late_payments"]] = 0.5, 2
    paste(book, november, october)
    override = [helped, "A", "Guarantee signed", "Credit manager", dt.datetime(2026, 11, 30)]
    book.write("Overrides!A5", [override])
    for _ in range(2):
        assert "4 new and 2 departed" in book.refresh("2026-11-30")
        ratings = check(book, november, first, then, {helped: "A"})
    assert ratings["L100003"] == "D"

    second = creditcell.train(past_loans(3000, seed=9), "default", scale=scale, folds=0)
    second.save(tmp_path / "loans.json")
    december = november.sort_values("annual_income").drop([2, 31, 32, 33]).iloc[:, ::-1]
    paste(book, december, november)
    said = book.refresh("2026-12-31")
    assert "0 new and 4 departed" in said and "The model has changed" in said
    check(book, december, second, ratings, {})
    assert book.read("Overrides")[4][:4] == override[:4]

    path = book.saved()
    status, said = cli("audit", path, "--as-of", "2026-10-31")
    assert status == 0 and "every result of 30 borrowers is the same" in said
    assert said.count("superseded") == 1
    status, said = cli("audit", path, "L100001", "--as-of", "2026-11-15")
    assert status == 0 and first.id in said and second.id not in said
    assert f"{first.predict_pd(october)[0]:.4%}" in said and f": {then['L100001']}\n" in said
    assert "Guarantee signed" in cli("audit", path, helped, "--as-of", "2026-11-30")[1]
