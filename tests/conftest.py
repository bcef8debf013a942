from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

import creditcell
from creditcell_addin.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("../shared/data is absent")
    return SHARED


@pytest.fixture(scope="session")
def data_set(shared):
    return lambda name: pd.read_csv(shared / "sets" / f"{name}.csv.gz", low_memory=False)


@pytest.fixture(scope="session")
def history():
    """Synthetic past loans, with the outcome in `default`. Copy it before changing it."""
    from creditcell_addin.demo.borrowers import past_loans

    return past_loans(4000)


@pytest.fixture(scope="session")
def model(history):
    return creditcell.train(history, "default", name="loans", folds=0)


@pytest.fixture
def model_file(model, tmp_path):
    model.save(tmp_path / "loans.json")
    return tmp_path / "loans.json"


@pytest.fixture
def cli(capsys):
    """Run a command. Gives its exit status, and all that it printed."""

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run
