"""A model file may come from anyone: it either loads and scores, or is refused in one line."""

import copy
import json
import os
from random import Random

import pytest

import creditcell
from creditcell import CreditcellError, Model, model_file
from training.books import mixed_book

BOOK = mixed_book(400)
KINDS = ["scorecard", "logistic", "tree", "neural", "blend"]


@pytest.fixture(scope="module")
def documents():
    made = {
        kind: json.loads(model_file.encode(creditcell.train(BOOK, "default", kind=kind, folds=2)))
        for kind in KINDS[:-1]
    }
    members = [
        {"kind": kind, "weight": 0.5, "predictor": made[kind]["predictor"]} for kind in KINDS[2:4]
    ]
    blend = {"form": "blend", "intercept": 0.1, "members": members}
    return made | {"blend": made["neural"] | {"predictor": blend}}


def decoded(document):
    return model_file.decode(json.dumps(document).encode(), Model, "model.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not complete JSON"),
        (b"\x80\x04\x95pickle", "not complete JSON"),
        (b'{"format": "creditcell model", "ver', "not complete JSON"),
        (b"[" * 100_000, "not a creditcell model"),
        (b"[1, 2]", "not a creditcell model"),
        (b'{"format": "creditcell model", "version": 99}', "newer release"),
        (b'{"format": "creditcell model", "version": true}', "no valid format version"),
        ('{"format": "creditcell model", "version": 1}'.encode("utf-16"), "in UTF-8"),
        (b'{"format": "creditcell model", "name": ' + b"[" * 100_000, "not complete JSON"),
        (b'{"format": "creditcell model"}', "no valid format version"),
        (b'{"format": "creditcell model", "version": 1}', "damaged"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_that_is_no_model_is_refused(tmp_path, content, message):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(CreditcellError, match=message):
        creditcell.load(tmp_path / "model.json")


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "absent.json", tmp_path):
        with pytest.raises(CreditcellError, match="no model file"):
            creditcell.load(path)


def test_a_file_saved_by_notepad_loads(model, model_file):
    model_file.write_bytes(b"\xef\xbb\xbf" + model_file.read_bytes().replace(b"\n", b"\r\n"))
    assert creditcell.load(model_file) == model


def test_awkward_text_survives_the_layout():
    names = {"Own": '{\n"a": [\n', "Rent": "]},  é\\"}
    book = BOOK.assign(housing=BOOK.housing.replace(names)).rename(
        columns={"income": "[ in\ncome {"}
    )
    model = creditcell.train(book, "default", kind="svm", folds=0)
    assert model_file.decode(model_file.encode(model), Model, "") == model


def test_the_id_follows_what_decides_a_pd(documents):
    edited = copy.deepcopy(documents["scorecard"])
    edited["name"], edited["development"]["date"] = "other", "2001-01-01"
    assert decoded(edited).id == decoded(documents["scorecard"]).id
    edited["predictor"]["terms"][0]["bins"][0]["points"] += 0.1
    assert decoded(edited).id != decoded(documents["scorecard"]).id


JUNK = [None, True, -1, 0, 1, 7, 10**30, -1e308, 1e308, 5e-324, "", "income", "Rent", [], {}, [0]]


@pytest.mark.filterwarnings("ignore::creditcell.CreditcellWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_any_damage_is_refused_or_harmless(documents, kind):
    for seed in range(int(os.environ.get("FUZZ_CASES", 100))):
        check_damage(documents[kind], Random(seed))


def check_damage(sound, random):
    document = holder = copy.copy(sound)
    key = random.choice([*document, *["predictor"] * 8, "inputs", "development"])
    while isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.9:
        holder[key] = copy.copy(holder[key])
        holder = holder[key]
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    if random.random() < 0.15:
        del holder[key]
    else:
        holder[key] = random.choice(JUNK)
    try:
        model = decoded(document)
    except CreditcellError as error:
        assert "\n" not in str(error)
        return
    scored = model.score(BOOK.head(30))
    assert (scored.iloc[:, 0].between(0, 1) | scored.Note.str.contains("read|most inputs")).all()
    assert model.name in model.card() + model.summary()
