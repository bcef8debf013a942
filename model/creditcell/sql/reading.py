"""Reading a database's columns as the model's inputs."""

import re
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

from creditcell.inputs import CategoryInput, Input, NumberInput
from creditcell.sql.clauses import case
from creditcell.sql.dialects import Dialect
from creditcell.values.cells import BLANK_WORDS, ERROR_TEXT
from creditcell.values.dates import EPOCH
from creditcell.values.numbers import read_number

_UNREADABLE = "1e308"
_DOUBLE = "CAST(arg0 AS DOUBLE)"
_TRIMMED = "TRIM(CAST(arg0 AS TEXT))"
_NUMBER = r"^[-+]?([0-9]{1,99}([.][0-9]{0,99})?|[.][0-9]{1,99})([eE][-+]?[0-9]{1,2})?$"
_NUMBERED_CATEGORY = r"^-?[0-9]{1,15}([.][0-9]{1,15})?$"
_ISO_DATE = "^[0-9]{4}-[0-9]{2}-[0-9]{2}($|[ T])"
_EXACT_TYPES = "'double', 'double precision', 'bigint', 'integer', 'smallint'"


@dataclass(frozen=True)
class Column:
    """An input as a working column: a number, or a category in lower case. NULL is a blank."""

    input: Input
    name: str
    dialect: Dialect

    @property
    def blank(self) -> str:
        return f"{self.name} IS NULL"

    @property
    def unreadable(self) -> str:
        if isinstance(self.input, NumberInput):
            return f"ABS({self.name}) >= {_UNREADABLE}"
        if not self.dialect.type_of:
            return f"{self.name} IN ('#n/a', '#div/0!', '#value!', '#ref!', '#name?', '#num!')"
        return self._matches(f"UPPER({self.name})", f"^({ERROR_TEXT.pattern})$")

    @property
    def unfamiliar(self) -> str:
        if isinstance(self.input, CategoryInput):
            return f"NOT ({self.among(self.input.categories)})"
        number = self.dialect.number
        limits = f"{self.name} NOT BETWEEN {number(self.input.low)} AND {number(self.input.high)}"
        return " AND ".join([limits, *(f"{self.name} <> {number(c)}" for c in self.input.codes)])

    def among(self, categories: tuple[str, ...]) -> str:
        # An accent may be stored as a character of its own.
        spellings = (normalize(form, name) for name in categories for form in ("NFC", "NFD"))
        literals = dict.fromkeys(map(self._literal, spellings))
        return f"{self.name} IN ({', '.join(literals) or 'NULL'})"

    def read(self, source: str) -> str:
        if isinstance(self.input, CategoryInput):
            return self._category(source)
        call, dialect = self.dialect.call, self.dialect
        since = f"CAST(arg0 AS DATE) - CAST('{EPOCH}' AS DATE)"
        if not dialect.type_of:
            days = f"DATE_DIFF('day', CAST('{EPOCH}' AS DATE), CAST(arg0 AS DATE))"
            return call(days if self.input.dates else _DOUBLE, source)
        text = call(_TRIMMED, source)
        words = ", ".join(map(dialect.text, sorted(BLANK_WORDS)))
        blank = f"{source} IS NULL OR LOWER({text}) IN ({words})", "NULL"
        if self.input.dates:
            days = call(_DOUBLE, call(since, f"LEFT({text}, 10)"))
            return case([(self._matches(text, _ISO_DATE), days), blank], _UNREADABLE)
        # Other types go through their text, so that a REAL 0.011 stays on an edge at 0.011.
        exact = f"LOWER(CAST({dialect.type_of}({source}) AS TEXT)) IN ({_EXACT_TYPES})"
        number = f"NULLIF({call(_DOUBLE, source)}, {call(_DOUBLE, dialect.text('NaN'))})"
        plain = self._matches(text, _NUMBER), call(_DOUBLE, text)
        return case([(exact, number), plain, blank], _UNREADABLE)

    def _category(self, source: str) -> str:
        call, dialect = self.dialect.call, self.dialect
        text = call("CAST(arg0 AS TEXT)", source)
        if dialect.type_of:
            text = f"REGEXP_REPLACE({text}, '[ \\t\\n\\r\u00a0]+', ' ', 'g')"
        if any("i" in name.lower() for name in self.input.categories):
            # Python keeps the dot of İ in lower case, and databases drop it.
            text = f"REPLACE({text}, {dialect.text('İ')}, {dialect.text('İ'.lower())})"
        if capitals := self._capitals:
            spellings = (dialect.text("".join(side)) for side in (capitals, capitals.values()))
            text = f"TRANSLATE({text}, {', '.join(spellings)})"
        text = f"NULLIF(LOWER(TRIM({text})), '')"
        # A column of floats or decimals spells the category 2 as 2.0 or 2.00.
        numbers = {
            name: read_number(name, ".")
            for name in self.input.categories
            if re.fullmatch(_NUMBERED_CATEGORY, name)
        }
        if not numbers:
            return text
        number = call(_DOUBLE if dialect.type_of else f"TRY_{_DOUBLE}", text)
        same = ((f"{number} = {dialect.number(n)}", self._literal(c)) for c, n in numbers.items())
        if not dialect.type_of:
            return case(same, text)
        return case([(self._matches(text, _NUMBERED_CATEGORY), case(same, text))], text)

    @cached_property
    def _capitals(self) -> dict[str, str]:
        """The accented capitals that matter, since some databases put only A to Z in lower case."""
        letters = {letter for name in self.input.categories for letter in name + name.upper()}
        found = {c: c.lower() for c in sorted(letters) if not c.isascii() and c != c.lower()}
        found |= {"ς": "σ"} if "Σ" in found else {}
        return {capital: small for capital, small in found.items() if len(small) == 1}

    def _literal(self, category: str) -> str:
        return self.dialect.text(category.lower().translate(str.maketrans(self._capitals)))

    def _matches(self, text: str, pattern: str) -> str:
        return self.dialect.call("REGEXP_MATCHES(arg0, arg1)", text, self.dialect.text(pattern))
