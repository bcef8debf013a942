"""The workbook that a cell function is called from, with its model and its policy."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.scale_table import read_scale
from creditcell_addin.excel.arguments import Argument, Place
from creditcell_addin.excel.folders import local_path
from creditcell_addin.lending.paths import path_from
from creditcell_addin.lending.policy import NAME as POLICY_NAME
from creditcell_addin.lending.workbook_model import NAME as MODEL_NAME
from creditcell_addin.lending.workbook_model import load_cached


@dataclass(frozen=True)
class Call:
    workbook: str = ""
    """Its full name: a path, a URL, or a bare name if it was never saved."""
    model_cell: Any = None
    policy_cells: Any = None
    """Each is what VBA found under the name: its values and place, None, or an error."""

    @property
    def has_model(self) -> bool:
        named = _named(MODEL_NAME, self.model_cell)
        return named is not None and named.value is not None

    def model(self, given: Argument | None = None) -> Model:
        """The model that the formula names, or else the workbook's own."""
        given = given or _named(MODEL_NAME, self.model_cell)
        if given is None:
            raise CreditcellError(
                "This workbook has no model: click Train model or Choose model, or give the "
                "model file as an argument."
            )
        if not isinstance(given.value, str) or not given.value.strip():
            raise CreditcellError(f"Put the path of a model file in {given.address(0, 0)}.")
        return load_cached(_model_path(given.value, self.workbook))

    def policy(self, given: Argument | None = None) -> RatingScale | None:
        """The scale or policy that the formula gives, or else the workbook's, if it has one."""
        given = given or _named(POLICY_NAME, self.policy_cells)
        if given is None:
            return None
        return _scale_in(given.name, tuple(map(tuple, given.sent)), given.place)


def _named(name: str, found: Any) -> Argument | None:
    if isinstance(found, int):
        raise CreditcellError(
            f"The name {name} refers to no cells: correct or delete it in the Name Manager."
        )
    return found and Argument(name, *found)


@lru_cache(maxsize=64)
def _model_path(text: str, workbook: str) -> Path:
    path = local_path(workbook)
    return path_from(text, path and path.parent)


@lru_cache(maxsize=16)
def _scale_in(name: str, sent: Any, place: Place | None) -> RatingScale:
    cells = Argument(name, sent, place)
    return read_scale(cells.rows, cells.address)
