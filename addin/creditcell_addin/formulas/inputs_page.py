"""The sheet that says how each input is read, and which of its values training saw."""

from creditcell.headings import SEPARATORS, heading_key
from creditcell.inputs import CategoryInput, Input
from creditcell.model import Model
from creditcell.results import FIRST_BLANK
from creditcell_addin.formulas.blocks import Block, watch
from creditcell_addin.formulas.grades import Policy, put_workings
from creditcell_addin.formulas.reading import Categories, Reader, odd_characters, takes_numbers
from creditcell_addin.formulas.syntax import Names, formula, signs
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.page import Page

_TEXT, _NUMBER = styles.TEXT, styles.NUMBER
_INPUTS = {
    "Column": _TEXT, "Holds": _TEXT, "Lowest": _NUMBER, "Highest": _NUMBER, "Called": _TEXT,
    "Note on another value": _TEXT, "Note on a blank": _TEXT, "Key": _TEXT,
}  # fmt: skip
_KNOWN = {"Column": _TEXT, "Known value": _TEXT, "Place": _NUMBER}


def key_of(heading: str) -> str:
    """The formula for `heading_key`."""
    key = f'{heading} & ""'
    for separator in SEPARATORS:
        spelled = f"CHAR({ord(separator)})" if separator < " " else f'"{separator}"'
        key = f'SUBSTITUTE({key}, {spelled}, "")'
    return f"LOWER({key})"


class InputsPage:
    def __init__(self, name: str, model: Model, policy: Policy) -> None:
        self.inputs = model.inputs
        self.page = page = Page(name, landscape=True)
        page.put_title("Model inputs", "The columns that the formulas look for, by their headings.")
        self._table = table = Block(page, 3, _INPUTS)
        for input_ in model.inputs:
            key = formula(key_of(table.beside("Column")), heading_key(input_.name))
            blank = None if input_.blanks_seen else input_.label + FIRST_BLANK
            table.rows.append(
                [input_.name, *_holds(input_), input_.label, input_.doubt, blank, key]
            )
        top = table.put(hidden=["Key"])
        for place, input_ in enumerate(model.inputs):
            if getattr(input_, "dates", False):
                limits = self._limits(place)
                page.put_row(limits.top, limits.left, _holds(input_)[1:], styles.DATE)

        self._known = known = Block(page, top + 1, _KNOWN)
        self._firsts = []
        for input_ in model.inputs:
            self._firsts.append(len(known.rows))
            for place, value in enumerate(_known(input_), 1):
                known.rows.append([input_.name, value, place])
        self._keys = table.area("Key").left
        watched = [table.area("Column"), table.area("Lowest").around(table.area("Highest"))]
        if known.rows:
            page.put(top, 0, "Categories and special codes", styles.SECTION)
            known.put()
            for row, (_, value, _) in enumerate(known.rows, known.top + 1):
                page.put(row, self._keys, str(value).lower())
            watched.append(known.area("Known value").around(known.area("Place")))

        self.names: Names = {
            "_cc_headings": table.cells("Key"),
            "_cc_labels": table.cells("Called"),
            "_cc_doubts": table.cells("Note on another value"),
        }
        self.names |= put_workings(page, self._keys + 1, policy)
        self.changes = watch(page, watched)

    def _limits(self, place: int) -> Area:
        lowest = self._table.area("Lowest", place, 1)
        return lowest._replace(right=lowest.right + 1)

    def _listed(self, place: int) -> Area:
        return self._known.area("Known value", self._firsts[place], len(_known(self.inputs[place])))

    def read(self, place: int, reader: Reader) -> str:
        input_ = self.inputs[place]
        if not isinstance(input_, CategoryInput):
            return reader.date() if input_.dates else reader.number()
        spellings = self._listed(place)
        areas = (
            spellings,
            spellings._replace(left=self._keys, right=self._keys),
            spellings.column(1),
        )
        known = Categories(*(area.on(self.page.name) for area in areas))
        return reader.category(known, takes_numbers(input_), odd_characters(input_))

    def note(self, place: int, on_blank: bool = False) -> str:
        return self._table.cell("Note on a blank" if on_blank else "Note on another value", place)

    def unfamiliar(self, place: int, value: str) -> str:
        """Whether a value that is not blank is one that training never saw."""
        input_ = self.inputs[place]
        if isinstance(input_, CategoryInput):
            return f"{value} = 0"
        limits = self._limits(place).on(self.page.name)
        beyond = f"SUMPRODUCT(--({signs(value, limits)} = {{-1,1}}))"
        if not input_.codes:
            return f"{beyond} > 0"
        codes = self._listed(place).on(self.page.name)
        return f"{beyond} > SUMPRODUCT(--({signs(value, codes)} = 0))"


def _holds(input_: Input) -> tuple[str, float | None, float | None]:
    if isinstance(input_, CategoryInput):
        return "a category", None, None
    return "a date" if input_.dates else "a number", input_.low, input_.high


def _known(input_: Input) -> tuple[str | float, ...]:
    return input_.categories if isinstance(input_, CategoryInput) else input_.codes
