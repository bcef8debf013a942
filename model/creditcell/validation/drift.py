"""How far a sample's scores, grades and inputs have moved from the training rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from creditcell.arrays import Floats, Indices
from creditcell.inputs import NEW_CATEGORY, CategoryInput, Input
from creditcell.validation.bands import even_cuts, range_labels
from creditcell.validation.baseline import Spread
from creditcell.validation.findings import Finding, Light, light_of
from creditcell.validation.groupings import Grouping
from creditcell.validation.master_scale import rise_z
from creditcell.validation.ranking import normal_tail
from creditcell.validation.sample import Sample
from creditcell.validation.stability import PSI_BANDS, Shift, concentration, concentration_p
from creditcell.values.categories import read_category
from creditcell.values.cells import map_distinct
from creditcell.wording import counted, listed, percent, quoted

AMBER_PSI = 0.10
RED_PSI = 0.25
FEWEST_ROWS = 30
_MOST_NAMED = 5


def psi_light(shift: Shift, tests: int = 1) -> Light:
    """`tests` is how many such shifts are judged at once, since chance has that many tries."""
    before, now = shift.before.sum(), shift.now.sum()
    if now < FEWEST_ROWS:
        return Light.GREY
    p = chdtrc(shift.freedom, shift.psi / (1 / before + 1 / now))
    return light_of(p * tests, shift.psi, AMBER_PSI, RED_PSI)


def band_labels(input_: Input, spread: Spread) -> list[str]:
    if isinstance(input_, CategoryInput):
        return ["any other", *(input_.categories[int(place)] for place in spread.apart), "blank"]
    codes = (f"code {input_.written(code)}" for code in spread.apart)
    return [*range_labels(spread.edges, input_.written), *codes, "blank"]


@dataclass(frozen=True)
class InputDrift:
    name: str
    labels: list[str]
    shift: Shift
    light: Light
    blanks: tuple[float, float]
    """As shares of the rows in training and now, like `unseen`."""
    unseen: tuple[float, float]
    unreadable: float
    values_light: Light
    new_categories: list[str]
    """The commonest few."""


@dataclass(frozen=True)
class Drift:
    sample: Sample

    @cached_property
    def _scores(self) -> Floats:
        """On the training rows' footing, so that a recalibration does not look like drift."""
        return self.sample.results.score[self.sample.used] - self.sample.model.adjustment

    @cached_property
    def _cuts(self) -> Indices:
        return even_cuts(np.array(self.sample.baseline.score.rows[:-1]), PSI_BANDS)

    def score_shift(self, rows: Indices | slice = slice(None)) -> Shift:
        spread = self.sample.baseline.score
        now = spread.count(self._scores[rows], self.sample.weights[rows])
        starts = np.append(0, self._cuts)
        return Shift(*(np.add.reduceat(fine[:-1], starts) for fine in (np.array(spread.rows), now)))

    @cached_property
    def score(self) -> Shift:
        return self.score_shift()

    def by_period(self, periods: Grouping) -> list[tuple[Shift, Light]]:
        shifts = list(map(self.score_shift, periods.members()))
        return [(shift, psi_light(shift, len(shifts))) for shift in shifts]

    @property
    def score_labels(self) -> list[str]:
        edges = (
            np.array(self.sample.baseline.score.edges)[self._cuts - 1]
            + self.sample.model.adjustment
        )
        return range_labels(edges.tolist(), lambda edge: f"{edge:.1f}")

    @cached_property
    def _pds_before(self) -> Floats:
        model = self.sample.model
        return model.points.pd(np.array(self.sample.baseline.typical) + model.adjustment)

    @property
    def mean_pd_before(self) -> float:
        return float(np.average(self._pds_before, weights=self.sample.baseline.score.rows[:-1]))

    @cached_property
    def grades(self) -> Shift:
        """The rows in each grade. Training's are placed to about 1%, on any scale."""
        scale = self.sample.results.scale
        spread = self.sample.baseline.score
        before = scale.places(self._pds_before)
        return Shift(
            np.bincount(before, spread.rows[:-1], len(scale.grades)) * 1.0,
            np.bincount(scale.places(self.sample.pds), self.sample.weights, len(scale.grades))
            * 1.0,
        )

    @cached_property
    def inputs(self) -> list[InputDrift]:
        """Most shifted first. Rows without a PD count too, since a broken input may be why."""
        drifts = (
            _input_drift(self.sample, place) for place in range(len(self.sample.model.inputs))
        )
        return sorted(drifts, key=lambda drift: (-drift.light, -drift.shift.psi))

    def findings(self) -> Iterator[Finding]:
        if self.sample.weights.sum() < FEWEST_ROWS:
            sentence = f"Drift cannot be judged on under {FEWEST_ROWS} rows."
            yield Finding("Stability", Light.GREY, sentence, essential=True)
            return
        yield Finding("Score stability", *self._judge_score()).in_words(self.sample.words)
        yield Finding("Input stability", *self._judge_inputs())
        yield Finding("Data quality", *self._judge_values())
        if not self.sample.is_response:
            yield Finding("Concentration", *self._judge_concentration())

    def _judge_score(self) -> tuple[Light, str]:
        light, psi = psi_light(self.score), self.score.psi
        if light == Light.GREEN:
            chance = ", which chance explains in so few rows" * (psi >= AMBER_PSI)
            return light, f"Scores are spread much as in development (PSI {psi:.3f}{chance})."
        before, now = self.score.shares
        way = "riskier" if (now - before) @ np.arange(len(now)) < 0 else "safer"
        return light, f"Scores have shifted since development, to the {way} side (PSI {psi:.3f})."

    def _judge_inputs(self) -> tuple[Light, str]:
        moved = [one for one in self.inputs if one.light > Light.GREEN]
        if not moved:
            top = self.inputs[0]
            return Light.GREEN, (
                f"No input has shifted clearly; the highest PSI is {top.shift.psi:.3f}, for "
                f"{top.name}."
            )
        names = listed((f"{one.name} (PSI {one.shift.psi:.2f})" for one in moved), most=4)
        return moved[0].light, (
            f"{len(moved)} of {counted(len(self.inputs), 'input')} shifted since development: "
            f"{names}."
        )

    def _judge_values(self) -> tuple[Light, str]:
        faulty = [one for one in self.inputs if one.values_light > Light.GREEN]
        if not faulty:
            sentence = "Blanks and unseen values are not clearly commoner than before."
            if new := [
                f"{quoted(one.new_categories[0])} in {one.name}"
                for one in self.inputs
                if one.new_categories
            ]:
                sentence += f" Some rows hold new values, such as {listed(new[:2])}."
            return Light.GREEN, sentence
        faulty.sort(key=lambda one: -one.values_light)
        return faulty[0].values_light, f"Check the data: {listed(map(_fault, faulty), most=3)}."

    def _judge_concentration(self) -> tuple[Light, str]:
        before, now = self.grades.before, self.grades.now
        fullest = self.sample.results.scale.grades[int(now.argmax())].name
        crowded = concentration_p(before, now) < 0.05
        return Light.AMBER if crowded else Light.GREEN, (
            f"Borrowers {'crowd' if crowded else 'do not crowd'} into fewer grades than in "
            f"development (index {concentration(now):.2f} against {concentration(before):.2f}); "
            f"the fullest, {fullest}, holds {percent(now.max() / now.sum())}."
        )


def _input_drift(sample: Sample, place: int) -> InputDrift:
    input_, spread = sample.model.inputs[place], sample.baseline.inputs[place]
    values, weights = sample.all_values[place, sample.wanted], sample.all_weights[sample.wanted]
    tests = len(sample.model.inputs)
    before, now = np.array(spread.rows), spread.count(values, weights)
    totals = np.array([before.sum(), weights.sum()])
    blanks = np.array([before[-1], now[-1]])
    unseen = np.array([spread.unfamiliar, weights @ input_.unfamiliar(values)])
    lights = []
    for counts in (blanks, unseen):
        z = rise_z(totals[:1], counts[:1], totals[1:], counts[1:])[0]
        rise = float(np.diff(counts / totals)[0])
        lights.append(light_of(normal_tail(z) * tests, rise, amber=0.05, red=0.15))
    shift = Shift(before, now)
    return InputDrift(
        input_.name,
        band_labels(input_, spread),
        shift,
        psi_light(shift, tests),
        tuple((blanks / totals).tolist()),
        tuple((unseen / totals).tolist()),
        max(1 - now.sum() / totals[1], 0),
        max(lights),
        _new_categories(sample, place) if isinstance(input_, CategoryInput) else [],
    )


def _new_categories(sample: Sample, place: int) -> list[str]:
    cells = sample.table.columns[sample.table.find(sample.model.input_names[place])]
    rows = np.flatnonzero(sample.wanted & (sample.all_values[place] == NEW_CATEGORY)).tolist()
    counts = Counter(map_distinct(read_category, [cells[row] for row in rows]))
    return [str(name) for name, _ in counts.most_common(_MOST_NAMED)]


def _fault(drift: InputDrift) -> str:
    unseen = "is out of range"
    if drift.new_categories:
        unseen = f"has new values such as {quoted(drift.new_categories[0])}"
    what, (before, now) = max(
        (("is blank", drift.blanks), (unseen, drift.unseen)),
        key=lambda fault: fault[1][1] - fault[1][0],
    )
    return f"{drift.name} {what} in {percent(now)} of rows (was {percent(before)})"
