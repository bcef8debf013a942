import datetime as dt
from functools import cache

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

import creditcell
from creditcell.forms.blend import Blend
from creditcell.forms.trees import Trees
from creditcell.ratings import Grade, RatingScale
from creditcell.training.settings import KINDS
from formulas.calculating import FULL

OTHER_KINDS = sorted(set(KINDS) - {"scorecard", "auto"})
POLICY = RatingScale(
    (
        Grade("Low", 0.02, "Approve", 0.06, 20_000),
        Grade("Fair", 0.1, "Approve", 0.11, 8_000),
        Grade("Weak", 0.3, "Refer", 0.19),
        Grade("Poor", 1, "Decline"),
    )
)
CATEGORIES = [
    "a*", "a?c", "abc", "~x", "Straße", "Strasse", "2", "1.5", "TRUE", "NA", "İzmir", "izmir",
    'say "hi"', "=1+1", "#1", "Self employed", "ΟΔΟΣ", "1234", "Café",
]  # fmt: skip


@pytest.fixture(scope="session")
def lender(model):
    """The demo's model, with a lending policy."""
    return replace(model, scale=POLICY)


@pytest.fixture(scope="session")
def loans(history):
    return history.drop(columns="default").head(30)


@pytest.fixture(scope="session")
def awkward_history():
    draw, size = np.random.default_rng(3), 6000
    kind, days = draw.integers(len(CATEGORIES), size=size), draw.integers(3000, size=size)
    ratio = np.where(draw.random(size) < 0.1, -9, draw.random(size).round(3))
    amount, flag = draw.normal(0, 2000, size).round(), draw.random(size) < 0.5
    risk = np.cos(kind * 2) + days / 1500 + np.where(ratio < 0, 2, 2 * ratio) + amount / 3000 + flag
    return pd.DataFrame(
        {
            'Kind* "of" it': np.where(draw.random(size) < 0.05, None, np.take(CATEGORIES, kind)),
            "Ratio %": np.where(draw.random(size) < 0.05, np.nan, ratio),
            "Bob's_amount": amount,
            "Opened": [dt.date(2012, 1, 1) + dt.timedelta(int(day)) for day in days],
            "Größe?": flag,
            "default": (draw.random(size) < 1 / (1 + np.exp(4 - risk))) * 1,
        }
    )


@pytest.fixture(scope="session")
def awkward_model(awkward_history):
    """Has wildcards and look-alikes among its categories, a special code, a date and a flag."""
    model = creditcell.train(awkward_history, "default", allow=["Opened"], folds=0)
    assert len(model.inputs) == 5 and any(getattr(one, "codes", ()) for one in model.inputs)
    return replace(model, scale=POLICY)


@pytest.fixture(scope="session")
def public_model(data_set):
    @cache
    def train(name):
        frame = data_set(name)
        return creditcell.train(
            frame.sample(min(len(frame), 6000), random_state=0), "default", folds=0
        )

    return train


@pytest.fixture(scope="session", params=OTHER_KINDS if FULL else ["splines", "boosting", "neural"])
def model_of_kind(request, awkward_history):
    """IronCalc is slow, so a forest keeps a few trees, and a blend one part of each form."""
    few = awkward_history.head(1000)
    model = creditcell.train(few, "default", kind=request.param, allow=["Opened"], folds=0)
    return replace(model, predictor=_pruned(model.predictor))


def _pruned(form):
    if isinstance(form, Blend):
        by_form = {type(one.predictor): one for one in form.members}
        members = (replace(one, predictor=_pruned(one.predictor)) for one in by_form.values())
        return replace(form, members=tuple(members))
    return replace(form, trees=form.trees[:4]) if isinstance(form, Trees) else form
