import os
import signal
import socket

import pandas as pd
import pytest

from creditcell import CreditcellError
from creditcell_addin.demo.borrowers import borrowers
from creditcell_addin.large import schedulers
from creditcell_addin.large.cluster import score_folder


@pytest.fixture
def book(tmp_path):
    frame = borrowers(400, seed=2)
    frame.to_parquet(tmp_path / "book", partition_cols=["housing"])
    return frame


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_partitioned_folder_is_mirrored_with_pythons_results(cli, book, model_file, model):
    source = model_file.with_name("book")
    (source / "_SUCCESS").touch()
    (source / "readme.txt").touch()
    book.head(0).drop(columns="housing").to_parquet(source / "housing=Own" / "empty.parquet")
    status, printed = cli("score", source, "--model", model_file)
    found = pd.read_parquet(source.with_name("book-scored")).sort_values("loan_id")
    assert status == 0
    assert "Scored 400 rows in 5 files" in printed
    assert "Passed over readme.txt" in printed
    assert found["loan_id"].tolist() == book["loan_id"].tolist()
    assert found["PD"].tolist() == model.predict_pd(book).tolist()


def test_one_file_settles_the_mark_for_the_others(model, tmp_path):
    frame = borrowers(5, seed=2)
    (tmp_path / "in").mkdir()
    frame.assign(loan_amount="9.000").to_parquet(tmp_path / "in" / "a.parquet")
    frame.assign(loan_amount="9.000,00").to_parquet(tmp_path / "in" / "b.parquet")
    score_folder(tmp_path / "in", tmp_path / "out", model)
    expected = model.predict_pd(frame.assign(loan_amount=9000)).tolist()
    assert pd.read_parquet(tmp_path / "out")["PD"].tolist() == 2 * expected


def test_refusals_leave_nothing_behind(book, model, tmp_path, monkeypatch):
    def refused(message, output="out", **options):
        before = set(tmp_path.rglob("*"))
        with pytest.raises(CreditcellError, match=message):
            score_folder(tmp_path / "book", tmp_path / output, model, **options)
        assert set(tmp_path.rglob("*")) == before

    refused("within the input", "book/out")
    refused("there already", ".")
    monkeypatch.setattr(schedulers, "PATIENCE", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        refused("No Dask scheduler", scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    damaged = next((tmp_path / "book").rglob("*.parquet"))
    damaged.write_bytes(b"PAR1" + bytes(60) + damaged.read_bytes()[64:])
    refused("damaged")
    (tmp_path / "book" / "_delta_log").mkdir()
    refused("Delta table")


def test_no_row_is_lost_or_doubled_when_a_worker_is_killed(model, tmp_path):
    from distributed import Client, LocalCluster

    source, frame = tmp_path / "in", borrowers(120_000, seed=3)
    source.mkdir()
    for start in range(0, len(frame), 5000):
        frame[start : start + 5000].to_parquet(source / f"{start:06}.parquet")
    score_folder(source, tmp_path / "threads", model)
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        workers, killed = client.run(os.getpid), []

        def kill_a_busy_worker(_):
            if not killed:
                busy = next(address for address, tasks in client.processing().items() if tasks)
                os.kill(workers[busy], getattr(signal, "SIGKILL", signal.SIGTERM))
                killed.append(busy)

        address = cluster.scheduler_address
        change = score_folder(
            source, tmp_path / "out", model, advance=kill_a_busy_worker, scheduler=address
        )
        assert killed[0] not in client.nthreads()
    assert "Scored 120,000 rows in 24 files" in change.lines[0]
    assert contents(tmp_path / "out") == contents(tmp_path / "threads")
    found = pd.read_parquet(tmp_path / "out")
    assert found["loan_id"].tolist() == frame["loan_id"].tolist()
    assert found["PD"].tolist() == model.predict_pd(frame).tolist()
