"""The service as users run it: a process of its own, on a free port of this computer."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from msgspec.structs import replace

from creditcell import Grade, RatingScale

POLICY = RatingScale((Grade("<b>A</b>", 0.05, "Approve", 0.07, 9000), Grade("B", 1, "Decline")))


@dataclass
class Service:
    address: str
    log: Path
    key: str | None


@contextmanager
def serving(model, folder, key=None):
    model.save(folder / "model.json")
    command = [sys.executable, "-m", "creditcell_addin", "serve", "model.json", "--port", "0"]
    variables = {name: value for name, value in os.environ.items() if name != "CREDITCELL_API_KEY"}
    variables |= {"CREDITCELL_API_KEY": key} if key else {}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process,
    ):
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, (folder / "log").read_text()
            yield Service(address[0], folder / "log", key)
        finally:
            process.terminate()
        assert not process.stdout.read()


@pytest.fixture(scope="session")
def served(model):
    return replace(model, name="<i>loans</i>", scale=POLICY)


@pytest.fixture(scope="session")
def service(served, tmp_path_factory):
    with serving(served, tmp_path_factory.mktemp("open")) as running:
        yield running


@pytest.fixture(scope="session")
def locked(served, tmp_path_factory):
    with serving(served, tmp_path_factory.mktemp("locked"), "a-key-for-the-tests") as running:
        yield running
