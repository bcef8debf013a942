"""What differs between databases. sqlglot does the quoting and translates the functions."""

import re
from dataclasses import dataclass
from functools import cache

import sqlglot
from sqlglot import exp

from creditcell.errors import CreditcellError
from creditcell.wording import listed, quoted

_ARGUMENT = re.compile(r"\barg(\d)\b")


@dataclass(frozen=True)
class Dialect:
    name: str
    title: str
    type_of: str = ""
    """Names the type of a value. With it, a query reads numbers from a column of any type."""

    def identifier(self, name: str) -> str:
        return exp.to_identifier(_storable(name), quoted=True).sql(self.name)

    def text(self, text: str) -> str:
        national = self.name == "tsql" and not text.isascii()
        return "N" * national + exp.Literal.string(_storable(text)).sql(self.name)

    def number(self, number: float) -> str:
        """With an exponent, since some databases take 0.011 for a decimal and round it twice."""
        written = repr(float(number) + 0.0).removesuffix(".0")
        exact = self.name == "postgres" or "e" in written
        return written if exact else written + "e0"

    def table(self, name: str) -> str:
        """A dot separates a schema from its table, unless it stands within double quotes."""
        parts = re.findall(r'(?:^|\.)(?:"((?:[^"]|"")+)"(?=\.|$)|([^.]*))', name)
        names = [inside.replace('""', '"') or bare for inside, bare in parts]
        if not all(names):
            raise CreditcellError(f"{quoted(name)} is not the name of a table.")
        return ".".join(map(self.identifier, names))

    def call(self, template: str, *arguments: str) -> str:
        """Translate an expression from DuckDB's SQL, and put the arguments for arg0, arg1..."""
        translated = _translated(template, self.name)
        return _ARGUMENT.sub(lambda match: arguments[int(match[1])], translated)


DIALECTS = {
    dialect.name: dialect
    for dialect in (
        Dialect("duckdb", "DuckDB", "typeof"),
        Dialect("postgres", "PostgreSQL", "pg_typeof"),
        Dialect("bigquery", "BigQuery"),
        Dialect("databricks", "Databricks"),
        Dialect("snowflake", "Snowflake"),
        Dialect("tsql", "SQL Server"),
    )
}


def dialect_named(name: str) -> Dialect:
    key = name.lower().replace(" ", "")
    for dialect in DIALECTS.values():
        if key in (dialect.name, dialect.title.lower().replace(" ", "")):
            return dialect
    raise CreditcellError(
        f"There is no SQL dialect {quoted(name)}: choose {listed(DIALECTS, last='or')}."
    )


@cache
def _translated(template: str, dialect: str) -> str:
    strict = sqlglot.ErrorLevel.RAISE
    return sqlglot.transpile(template, "duckdb", dialect, unsupported_level=strict)[0]


def _storable(text: str) -> str:
    if "\0" in text:
        raise CreditcellError(f"SQL cannot hold the null character in {text!r}: rename it.")
    return text
