"""A trained model: plain data that scores with NumPy alone."""

import hashlib
import os
import warnings
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from creditcell import model_file
from creditcell.arrays import Floats
from creditcell.development import Calibration, Development
from creditcell.errors import CreditcellError, CreditcellWarning
from creditcell.forms.additive import Additive
from creditcell.forms.blend import Blend
from creditcell.forms.network import Network
from creditcell.forms.scoring import FormScorer, check_form
from creditcell.forms.trees import Trees
from creditcell.frozen import Frozen, require
from creditcell.headings import heading_key
from creditcell.inputs import MOST_INPUTS, Familiar, Input
from creditcell.points import PointsScale
from creditcell.ratings import RatingScale
from creditcell.results import Results
from creditcell.scorecard import Lookup, Scorecard
from creditcell.table import table_of
from creditcell.values.conventions import Conventions
from creditcell.values.numbers import DecimalMark

if TYPE_CHECKING:
    from pandas import DataFrame

Predictor = Scorecard | Additive | Trees | Network | Blend


class Model(Frozen, frozen=True):
    name: str
    development: Development
    calibration: Calibration
    points: PointsScale
    conventions: Conventions
    inputs: tuple[Input, ...]
    most_blanks: int
    """The most inputs that any training row left blank."""
    predictor: Predictor
    scale: RatingScale

    def __post_init__(self) -> None:
        require(0 < len(self.inputs) <= MOST_INPUTS, f"it needs 1 to {MOST_INPUTS:,} inputs")
        require(0 <= self.most_blanks <= len(self.inputs), "its count of blanks is impossible")
        require(
            len(set(map(heading_key, self.input_names))) == len(self.inputs),
            "two inputs have the same name",
        )
        if isinstance(self.predictor, Scorecard):
            self.predictor.check(self.inputs)
        else:
            check_form(self.predictor, self.inputs)
        self.development.check(len(self.inputs))

    def __repr__(self) -> str:
        return f"<Model {self.name!r} ({self.id}), {len(self.inputs)} inputs>"

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(input_.name for input_ in self.inputs)

    @cached_property
    def id(self) -> str:
        """A fingerprint of everything that decides a PD."""
        deciding = self.inputs, self.most_blanks, self.predictor, self.points, self.conventions
        rates = self.calibration.sample_rate, self.calibration.true_rate, round(self.adjustment, 9)
        return hashlib.sha256(msgspec.json.encode([deciding, rates])).hexdigest()[:12]

    @cached_property
    def adjustment(self) -> float:
        """The points that move every score from the sample's default rate to the true one."""
        return float(-self.calibration.shift * self.points.factor) + 0.0

    @cached_property
    def scorer(self) -> Lookup | FormScorer:
        if isinstance(self.predictor, Scorecard):
            return Lookup(self.predictor, self.inputs)
        return FormScorer(self.predictor, self.inputs, self.points)

    @cached_property
    def familiar(self) -> Familiar:
        return Familiar(self.inputs)

    @property
    def lookup(self) -> Lookup:
        """A scorecard's bins and points, which no other kind of model has."""
        if not isinstance(self.scorer, Lookup):
            raise CreditcellError(f"{self.name} is not a scorecard, so it has no bins or points.")
        return self.scorer

    def predict_pd(
        self,
        frame: "DataFrame",
        *,
        decimal: DecimalMark | None = None,
        day_first: bool | None = None,
    ) -> Floats:
        """Each row's PD; NaN where a row cannot be scored."""
        return self._results(frame, None, decimal, day_first).pd

    def score(
        self,
        frame: "DataFrame",
        scale: RatingScale | None = None,
        *,
        decimal: DecimalMark | None = None,
        day_first: bool | None = None,
    ) -> "DataFrame":
        """The result columns, on the frame's index. `scale` stands in for the model's own."""
        from pandas import DataFrame

        results = self._results(frame, scale, decimal, day_first)
        for warning in results.warnings:
            warnings.warn(warning, CreditcellWarning, stacklevel=2)
        return DataFrame(results.columns(), index=frame.index)

    def explain(self, frame: "DataFrame") -> "DataFrame":
        """What each input adds to each row's log-odds. With `(average)`, they sum to them."""
        from pandas import DataFrame

        results = self._results(frame, None, None, None)
        average = (self.points.offset - results.average_score) / self.points.factor
        parts = DataFrame(results.gains.T / -self.points.factor, frame.index, self.input_names)
        parts.insert(0, "(average)", average)
        parts.loc[results.unscored] = float("nan")
        return parts

    def summary(self) -> str:
        """What training left out and why, and how well the model ranks."""
        from creditcell.describe import summary

        return summary(self)

    def card(self) -> str:
        """The points, coefficients or tree, and the rating scale, as text."""
        from creditcell.describe import card

        return card(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        model_file.write(self, Path(path))

    def _results(
        self,
        frame: "DataFrame",
        scale: RatingScale | None,
        decimal: DecimalMark | None,
        day_first: bool | None,
    ) -> Results:
        stated = Conventions(decimal, day_first)
        return Results(self, table_of(frame, stated, self.conventions), scale)


def load(path: str | os.PathLike[str]) -> Model:
    """Read and validate a model file. "company" is the built-in model for companies."""
    if os.fspath(path) == "company" and not Path(path).is_file():
        from creditcell.companies.builtin import company_model

        return company_model()
    return model_file.read(Path(path), Model)
