"""Real databases. Each runs a query on a table that is made from typed columns."""

import os
from contextlib import contextmanager

import duckdb
import pandas as pd
import psycopg
import pyarrow as pa
import pytest


def _name(text):
    return '"' + text.replace('"', '""') + '"'


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self._connection = dialect, connection

    def run(self, sql, frame, types=None, table="borrowers"):
        """The query's result in the frame's order, which the column `place` keeps."""
        frame = frame.assign(place=range(len(frame)))
        usual = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN"}
        types = {name: usual.get(frame[name].dtype.kind, "TEXT") for name in frame} | (types or {})
        columns = ", ".join(f"{_name(name)} {kind}" for name, kind in types.items())
        self._connection.execute(f"CREATE TEMPORARY TABLE {_name(table)} ({columns})")
        try:
            self._fill(_name(table), pa.Table.from_pandas(frame, preserve_index=False))
            found = self._connection.execute(sql)
            headings = [column[0] for column in found.description]
            result = pd.DataFrame(found.fetchall(), columns=headings)
        finally:
            self._connection.execute(f"DROP TABLE {_name(table)}")
        return result.sort_values("place").drop(columns="place").reset_index(drop=True)

    def _fill(self, table, rows):
        if self.dialect == "duckdb":
            self._connection.register("given", rows)
            self._connection.execute(f"INSERT INTO {table} SELECT * FROM given")
            return
        with self._connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows.to_pylist():
                copy.write_row(list(row.values()))


@contextmanager
def _postgres():
    if not (address := os.environ.get("CREDITCELL_POSTGRES")):
        assert not os.environ.get("CREDITCELL_ALL_ENGINES"), "CREDITCELL_POSTGRES is not set"
        pytest.skip("CREDITCELL_POSTGRES does not name a PostgreSQL server")
    name = f"creditcell_{os.getpid()}"
    with psycopg.connect(address, autocommit=True) as server:
        # The locale C is the hard case: it has no lower case for accented letters.
        server.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'")
        try:
            with psycopg.connect(address, dbname=name, autocommit=True) as connection:
                connection.execute("SET jit = off")
                yield connection
        finally:
            server.execute(f"DROP DATABASE {name}")


def _duckdb():
    return duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})


@pytest.fixture(scope="session", params=["duckdb", "postgres"])
def database(request):
    with {"duckdb": _duckdb, "postgres": _postgres}[request.param]() as connection:
        yield Database(request.param, connection)
