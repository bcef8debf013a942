"""Scoring with each kind of model: in memory, against LightGBM and optbinning, and in a workbook.

The peers are timed if PEER_PYTHON is set. In memory, both sides are timed in CPU on one thread.
"""

import json
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec.structs import replace
from threadpoolctl import threadpool_limits
from timing import DATA, PEER_PYTHON, PEERS, Timing, command, report

import creditcell
from creditcell.forms.features import Steps
from creditcell.forms.trees import LEAF, Tree, Trees
from creditcell.inputs import NumberInput
from creditcell.wording import counted

CARDS = DATA / "sets" / "taiwan_cards.csv.gz"
SIZES = (300, 31), (100, 500)
"""Trees, and leaves in each: as in boosting, and as in a forest."""
PEER = f"""
import json, sys, time, timeit, pandas
sys.path.insert(0, {str(PEERS)!r})
import accuracy
table = pandas.read_csv({str(CARDS)!r})
def cpu(times, work):
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=times))
"""
OPTBINNING = """
x = accuracy.prepared(table, "optbinning")
card, row = accuracy.optbinning(x, table["default"]), x.iloc[:1]
print(cpu(200, lambda: card.predict_proba(row)))
"""
LIGHTGBM = """
from lightgbm import LGBMClassifier
trees, leaves, rows = map(int, sys.argv[1:])
x = accuracy.prepared(table, "lightgbm")
peer = LGBMClassifier(n_estimators=trees, num_leaves=leaves, max_depth=40, n_jobs=1, verbose=-1)
booster = peer.fit(x, table["default"]).booster_
many = x.sample(rows, replace=True, random_state=0)
def predict(some):
    return booster.predict(some, num_threads=1)
one = many[:1]
seconds = cpu(2, lambda: predict(many)), cpu(200, lambda: predict(one))
print(json.dumps([booster.dump_model()["tree_info"], predict(many[:9999]).tolist(), seconds]))
"""


def cpu(times, work):
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=times))


def from_peer(script, *arguments):
    line = [PEER_PYTHON, "-c", PEER + script, *map(str, arguments)]
    return json.loads(subprocess.check_output(line).splitlines()[-1])


def as_ours(dumped, names):
    """LightGBM's very trees in our form, so that both sides do the same work."""
    edges = [set() for _ in names]

    def add(node, nodes):
        nodes.append(own := [node.get("split_feature", LEAF), 0, 0, node.get("leaf_value", 0)])
        if own[0] != LEAF:
            own[1] = float(np.nextafter(node["threshold"], np.inf))
            edges[own[0]].add(own[1])
            add(node["left_child"], nodes)
            own[2] = len(nodes)
            add(node["right_child"], nodes)
        return nodes

    flat = [add(tree["tree_structure"], []) for tree in dumped]
    edges = [sorted(own) for own in edges]
    for node in (node for nodes in flat for node in nodes if node[0] != LEAF):
        node[1] = edges[node[0]].index(node[1]) + 1
    features = tuple(
        Steps(input=name, edges=tuple(own), values=tuple(range(len(own) + 1)), blank=0)
        for name, own in zip(names, edges)
    )
    return Trees(0.0, False, features, tuple(Tree(*zip(*nodes)) for nodes in flat))


def against_lightgbm(cards, card, rows, sizes):
    x = cards.drop(columns="default")
    many = x.sample(rows, replace=True, random_state=0)
    for trees, leaves in sizes:
        dumped, pds, theirs = from_peer(LIGHTGBM, trees, leaves, rows)
        model = replace(
            card,
            development=replace(card.development, baseline=None, importance=()),
            inputs=tuple(NumberInput(name, False, -1e9, 1e9) for name in x),
            predictor=as_ours(dumped, list(x)),
        )
        assert np.abs(model.predict_pd(many[:9999]) - pds).max() < 1e-9
        for some, times, their_seconds in zip((many, many[:1]), (2, 200), theirs):
            work = f"PD of {counted(len(some), 'row')}, {trees} trees of {leaves} leaves"
            seconds = cpu(times, partial(model.predict_pd, some))
            yield Timing("Python", work, seconds, "LightGBM", their_seconds)


def in_a_workbook(cards, models, rows):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        book = cards.drop(columns="default").sample(rows, replace=True, random_state=0)
        book.to_excel(folder / "book.xlsx", index=False, engine="xlsxwriter")
        runs = {}
        for kind in ("scorecard", "boosting"):
            models[kind].save(folder / "model.json")
            files = (
                folder / "book.xlsx",
                "--model",
                folder / "model.json",
                "-o",
                folder / "out.xlsx",
            )
            runs[kind] = command("score", *files)
    seconds, megabytes = runs["boosting"]
    work = f"{rows:,}-row workbook, boosting with reasons"
    return Timing("Command", work, seconds, "our scorecard", runs["scorecard"][0], megabytes)


def measure(quick):
    cards = pd.read_csv(CARDS).drop(columns=["id", "sex", "age", "marriage"])
    kinds = ["scorecard", "boosting"] + ["logistic", "neural", "forest", "ensemble"] * (not quick)
    models = {kind: creditcell.train(cards, "default", kind=kind, folds=0) for kind in kinds}
    row = cards.drop(columns="default").iloc[:1]
    with threadpool_limits(1):
        for kind, model in models.items():
            peer = ()
            if PEER_PYTHON and kind == "scorecard":
                peer = "optbinning", from_peer(OPTBINNING)
            one, many = (
                cpu(300, partial(model.predict_pd, row)),
                cpu(2, partial(model.score, cards)),
            )
            yield Timing("Python", f"PD of one row, {kind}", one, *peer)
            yield Timing("Python", f"30,000 rows with reasons, {kind}", many)
        if PEER_PYTHON:
            rows, sizes = (30_000, SIZES[:1]) if quick else (300_000, SIZES)
            yield from against_lightgbm(cards, models["scorecard"], rows, sizes)
    yield in_a_workbook(cards, models, 10_000 if quick else 100_000)


if __name__ == "__main__":
    report(measure(quick="--quick" in sys.argv))
