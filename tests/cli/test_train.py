import gzip

import pytest

import creditcell
from training.books import mixed_book

BOOK = mixed_book()


@pytest.fixture
def data(tmp_path):
    BOOK.to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path / "loans.csv"


def test_trains_prints_the_summary_and_never_overwrites_unasked(cli, data):
    status, printed = cli("train", data, "--target", "Default")
    model = creditcell.load(data.with_name("loans-model.json"))
    assert status == 0
    assert model.summary() in printed
    assert (model.name, model.development.quality.folds) == ("loans", 5)
    assert model.predictor == creditcell.train(BOOK, "default", folds=0).predictor
    assert "loans-model-2.json" in cli("train", data, "--target", "default", "--folds", 0)[1]


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".csv.gz"])
def test_every_format_gives_the_same_card(cli, tmp_path, suffix):
    path = tmp_path / f"loans{suffix}"
    if suffix == ".xlsx":
        BOOK.to_excel(path, index=False, startrow=3, startcol=2)
    elif suffix == ".parquet":
        BOOK.to_parquet(path)
    else:
        path.write_bytes(gzip.compress(BOOK.to_csv(sep=";", decimal=",", index=False).encode()))
    assert (
        cli("train", path, "--target", "default", "--folds", 0, "-o", tmp_path / "m.json")[0] == 0
    )
    expected = creditcell.train(BOOK, "default", folds=0)
    assert creditcell.load(tmp_path / "m.json").predictor == expected.predictor


@pytest.mark.parametrize(
    "settings",
    [
        {
            "edges": {"income": [2e4, 5e4]}, "special": {"months_on_file": []},
            "directions": {"times_late": "riskier"}, "groups": {"housing": [["Own", "None"]]},
            "exclude": ["noise"], "default_rate": 0.025, "definition": "90 days late",
            "points": creditcell.PointsScale(700, 20, 40), "scale": "fitted", "rebalance": 2,
        },
        {"kind": "tree", "max_inputs": 2, "response": True, "cut_off": 0.3, "bad": 1},
    ],
)  # fmt: skip
def test_the_recorded_options_make_the_model_again(cli, data, settings):
    model = creditcell.train(BOOK, "default", folds=2, **settings)
    options = [word for pair in model.development.settings for word in pair if word]
    assert cli("train", data, "--target", "default", *options)[0] == 0
    again = creditcell.load(data.with_name("loans-model.json"))
    for part in ("predictor", "scale", "calibration"):
        assert getattr(again, part) == getattr(model, part)


def test_an_outcome_from_payment_status(cli, tmp_path):
    book = BOOK.drop(columns="default").assign(dpd_1=0, dpd_2=BOOK.default * 95)
    book.to_csv(tmp_path / "book.csv", index=False)
    status, printed = cli("train", tmp_path / "book.csv", "--payments", "dpd_*", "--behind", 90)
    assert status == 0
    assert f"with {BOOK.default.sum()} defaults" in printed


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ([], 1, "--target"),
        (["--target", "defualt"], 1, '"default"'),
        (["--target", "housing"], 1, "--bad"),
        (["--target", "default", "--kind", "magic"], 2, "invalid choice"),
        (["--target", "default", "--edges", "income"], 2, "COLUMN=VALUE"),
        (["--target", "default", "--points", "600"], 2, "600,50,20"),
        (["--target", "default", "-o", "book.xlsx"], 1, "book.json"),
        (["--target", "default", "-o", "absent/m.json"], 1, "no folder"),
        (["--target", "default", "--report", "absent/r.xlsx"], 1, "no folder"),
        (["--target", "default", "--report", "r.xlsx", "--folds", "0"], 1, "held-out"),
    ],
)
def test_a_refusal_writes_nothing(cli, data, monkeypatch, options, status, message):
    monkeypatch.chdir(data.parent)
    result = cli("train", data, *options)
    assert result[0] == status
    assert message in result[1]
    assert list(data.parent.iterdir()) == [data]
