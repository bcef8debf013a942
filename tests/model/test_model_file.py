"""A model file may come from anyone: it gives the PDs that it spells out, or is refused.

The files in stored/ were written by released versions of the format. Never edit or replace them.
"""

import copy
import json
import os
from itertools import pairwise
from pathlib import Path
from random import Random

import pandas as pd
import pytest

import creditcell
from creditcell import CreditcellError, Model, model_file
from model import by_the_book
from training.books import mixed_book

BOOK = mixed_book(400)
FOLDER = Path(__file__).with_name("stored")
STORED = {
    "1/scorecard": ("24b953cf31cd", 0.175048080396),
    "1/logistic": ("e62598ee8be7", 0.714053558427),
    "1/tree": ("f271d992ebab", 0.427005714286),
    "1/neural": ("369d8bedf998", 0.444075209334),
    "1/boosting": ("332dbe27aeda", 0.618542525048),
    "1/forest": ("dbe83bfd8a31", 0.496225465526),
}
"""Each file's id, and its PD for the first of the ROWS."""
ROWS = [
    dict(zip(["debt_ratio", "months_on_file", "housing"], values))
    for values in [
        (0.677, 9, "Own"), (None, -9, "rent"), (0.3, None, "Boat"), (0.5, 100, None),
        (-4, 1e9, "Castle"), (0.05, 0, "None"), (0.21, 150, "Rent"), (1e300, 57.5, "Own"),
    ]
]  # fmt: skip
FRAME = pd.DataFrame(ROWS)


@pytest.fixture(scope="module")
def documents():
    return {name[2:]: json.loads((FOLDER / f"{name}.json").read_bytes()) for name in STORED}


@pytest.mark.parametrize("name", STORED)
def test_a_stored_model_keeps_its_id_and_its_pds(name):
    path = FOLDER / f"{name}.json"
    model = creditcell.load(path)
    pds = model.predict_pd(FRAME)
    assert (model.id, round(pds[0], 12)) == STORED[name]
    document = json.loads(path.read_bytes())
    assert pds == pytest.approx([by_the_book.pd_of(document, row) for row in ROWS], abs=1e-12)


@pytest.mark.parametrize("name", [name for name in STORED if name[0] == str(model_file.VERSION)])
def test_the_format_never_changes_without_a_new_version(name):
    stored = (FOLDER / f"{name}.json").read_bytes()
    assert json.loads(model_file.encode(model_file.decode(stored, Model, ""))) == json.loads(stored)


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
    model = creditcell.train(book, "default", folds=0)
    assert model_file.decode(model_file.encode(model), Model, "") == model


def test_the_id_follows_what_decides_a_pd(documents):
    edited = copy.deepcopy(documents["scorecard"])
    edited["name"], edited["development"]["date"] = "other", "2001-01-01"
    assert decoded(edited).id == decoded(documents["scorecard"]).id
    edited["predictor"]["terms"][0]["bins"][0]["points"] += 0.1
    assert decoded(edited).id != decoded(documents["scorecard"]).id


def chain(depth):
    """A tree in which every right child splits again."""
    nodes = [part for n in range(depth) for part in ((0, 1, 2 * n + 2, 0), (-1, 0, 0, 1e-6))]
    return dict(zip(["feature", "threshold", "right", "value"], zip(*nodes, (-1, 0, 0, 1e-6))))


def with_trees(form, trees):
    return form | {"trees": trees}


def with_layers(form, *units):
    widths = [len(form["features"]), *units, 1]
    layers = [{"weights": [[0.01] * b] * a, "biases": [0] * b} for a, b in pairwise(widths)]
    return form | {"layers": layers}


def blended(form, members):
    member = {"kind": "", "weight": 0.01, "predictor": form}
    return {"form": "blend", "intercept": 0, "members": [member] * members}


def with_features(form, count, **fields):
    steps = {"type": "steps", "input": "debt_ratio", "values": [0], "blank": 0}
    added = [steps] * (count - len(form["features"]) - 1)
    return form | {"features": [*form["features"], steps | fields, *added]}


@pytest.mark.parametrize(
    ("kind", "grown", "most", "message"),
    [
        ("tree", lambda f, n: with_trees(f, [chain(n)]), 64, "over 64 splits deep"),
        ("tree", lambda f, n: with_trees(f, [chain(1)] * n), 5000, "over 5,000 trees"),
        ("tree", lambda f, n: blended(with_trees(f, [chain(1)] * n), 2), 2500, "over 5,000 trees"),
        ("tree", with_features, 20_000, "over 20,000 features"),
        ("tree", lambda f, n: with_features(f, 9, codes=[[c, 0] for c in range(n)]), 100, "codes"),
        ("logistic", blended, 50, "1 to 50 members"),
        ("neural", lambda f, n: with_layers(f, *[2] * (n - 1)), 8, "1 to 8 layers"),
        ("neural", with_layers, 1000, "at most 1,000 units"),
    ],
)
def test_a_model_at_a_limit_scores_and_one_past_it_is_refused(
    documents, kind, grown, most, message
):
    document = documents[kind]
    at, past = (document | {"predictor": grown(document["predictor"], n)} for n in (most, most + 1))
    assert decoded(at).score(FRAME[:1]).iloc[0, 0] == pytest.approx(by_the_book.pd_of(at, ROWS[0]))
    with pytest.raises(CreditcellError, match=message):
        decoded(past)


def test_too_many_nodes_cuts_or_inputs_and_a_blend_of_blends_are_refused(documents, monkeypatch):
    tree, forest = documents["tree"], documents["forest"]
    inputs = [tree["inputs"][0] | {"name": f"x{n}"} for n in range(1001)]
    with pytest.raises(CreditcellError, match="1 to 1,000 inputs"):
        decoded(tree | {"inputs": inputs})
    with pytest.raises(CreditcellError, match="'blend'"):
        decoded(forest | {"predictor": blended(forest["predictor"], 1)})
    finely_cut = with_features(tree["predictor"], 1000, edges=[*range(31_000)], values=[0] * 31_001)
    with pytest.raises(CreditcellError, match="over 30,000,000 cases"):
        decoded(tree | {"predictor": finely_cut})
    monkeypatch.setattr("creditcell.forms.trees.MOST_NODES", 200)
    with pytest.raises(CreditcellError, match="200 nodes"):
        decoded(forest)


def test_a_file_too_large_to_read_is_never_written(model, tmp_path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", 1000)
    with pytest.raises(CreditcellError, match="too large for a model"):
        creditcell.load(FOLDER / "1" / "tree.json")
    with pytest.raises(CreditcellError, match="too large to store"):
        model.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


JUNK = [
    None, True, -1, 0, 1, 2, 7, 0.5, -9, 1e8, 10**30, -1e308, 1e308, 5e-324, "", "housing", "Rent",
    "rent", "debt_ratio", "a\nb", "\ud800", [], {}, [0],
]  # fmt: skip


@pytest.mark.filterwarnings("ignore::creditcell.CreditcellWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("kind", [name[2:] for name in STORED])
def test_a_damaged_file_is_refused_or_scores_as_it_says(documents, kind):
    outcomes = set()
    for seed in range(int(os.environ.get("FUZZ_CASES", 60))):
        random = Random(seed)
        damage = random.choice([with_a_part_changed] * 4 + [with_bytes_changed])
        outcomes.add(loads_and_scores_as_it_says(damage(documents[kind], random)))
    assert outcomes == {True, False}


def with_a_part_changed(sound, random):
    document = holder = copy.copy(sound)
    key = random.choice([*document, *["predictor"] * 10, "inputs", "inputs", "development"])
    while isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.9:
        holder[key] = copy.copy(holder[key])
        holder = holder[key]
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        key, neighbour = random.choice(keys), random.choice(keys)
        if random.random() < 0.05:
            holder[key], holder[neighbour] = holder[neighbour], holder[key]
            return json.dumps(document).encode()
    if (chance := random.random()) < 0.15:
        del holder[key]
    elif chance < 0.25 and isinstance(holder, list):
        holder.insert(key, holder[key])
    else:
        holder[key] = random.choice(JUNK)
    return json.dumps(document).encode()


def with_bytes_changed(sound, random):
    data = json.dumps(sound).encode()
    start = random.randrange(len(data))
    put = random.choice([b"", b"-", b"9", b"e9", b"e999", b"NaN", random.randbytes(1)])
    return data[:start] + put + data[start + random.choice([0, 1, 1, 5, 40, len(data)]) :]


def loads_and_scores_as_it_says(data):
    try:
        model = model_file.decode(data, Model, "model.json")
    except CreditcellError as error:
        assert "\n" not in str(error)
        return False
    document, scored = json.loads(data), model.score(FRAME)
    if not any(input_.get("dates") for input_ in document["inputs"]):
        expected = [by_the_book.pd_of(document, row) for row in ROWS]
        assert scored.iloc[:, 0].tolist() == pytest.approx(expected, abs=1e-6)
    assert model.name in model.card() + model.summary()
    assert model_file.decode(model_file.encode(model), Model, "") == model
    return True
