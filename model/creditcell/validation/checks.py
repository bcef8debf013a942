"""Judging PDs against outcomes: the ranking, the level, each grade, and each slice of the book."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creditcell.development import Quality
from creditcell.validation.calibration import Groups
from creditcell.validation.findings import AMBER_P, Finding, Light, chance, light_of
from creditcell.validation.groupings import Grouping
from creditcell.validation.performance import Performance
from creditcell.validation.ranking import Z_95, Ranking, auc_fall_p
from creditcell.wording import counted, listed, percent

FEWEST_DEFAULTS = 10
WEAK_AUC = 0.6


def _ranking_light(ranking: Ranking | None, before: float, error: float) -> Light:
    """Against an earlier AUC that is itself uncertain, by `error`."""
    if not ranking or min(ranking.bads.sum(), ranking.goods.sum()) < FEWEST_DEFAULTS:
        return Light.GREY
    p = auc_fall_p(before, ranking.auc, math.hypot(error, ranking.error))
    return light_of(p, before - ranking.auc, amber=0.03, red=0.07)


def judge_ranking(performance: Performance, before: Quality | None) -> Finding:
    ranking = performance.ranking
    error = (before.auc_high - before.auc_low) / 2 / Z_95 if before else 0
    light = _ranking_light(ranking, before.auc if before else 0.5, error)
    if not ranking or light == Light.GREY:
        defaults = counted(performance.defaults, "default")
        return Finding(
            "Ranking",
            Light.GREY,
            f"With {defaults} in {counted(performance.rows, 'row')}, ranking cannot be judged.",
            essential=True,
        )
    low, high = ranking.interval
    figures = f"AUC {ranking.auc:.3f} (95% interval {low:.3f} to {high:.3f})"
    if before:
        figures += f", against {before.auc:.3f} in development"
    if low <= 0.5:
        light = max(light, Light.RED if high < WEAK_AUC else Light.AMBER)
        words = "is not shown to rank borrowers better than chance"
    elif light > Light.GREEN:
        words = "ranks borrowers worse than it did"
    elif high < WEAK_AUC:
        light, words = Light.AMBER, "ranks borrowers only weakly"
    elif before:
        words = "still tells good borrowers from bad"
    else:
        words = "tells good borrowers from bad"
    return Finding("Ranking", light, f"The model {words}: {figures}.")


def level_lights(groups: Groups) -> list[Light]:
    """For each group, whether its PDs are too low or, by a wider margin, too high."""
    tests = np.count_nonzero(groups.rows)
    # Jeffreys' test is too ready to reject on a single default, and many groups have only one.
    too_low = groups.binomial if tests > 1 else groups.jeffreys
    amber, red = (1.25, 1.5) if tests > 1 else (1.1, 1.3)
    # Supervisors test one side only: caution in part of the book is worth a look, not a failure.
    cautious = (1.4, math.inf) if tests > 1 else (1.25, 1.75)
    lights = [
        max(
            light_of(low * tests, ratio, amber, red),
            light_of(high * tests, 1 / max(ratio, 1e-9), *cautious),
        )
        for ratio, low, high in zip(groups.ratio, too_low, 1 - groups.jeffreys)
    ]
    # A group that expects no default at all passes whatever its PD, which is no credit to it.
    return [
        Light.GREY if light == Light.GREEN and expected < 1 else light
        for light, expected in zip(lights, groups.expected)
    ]


def _too_few(performance: Performance) -> bool:
    """Whether even PDs that are far out would be likely to pass."""
    return bool(performance.total.expected[0] < 5)


def judge_level(performance: Performance) -> Finding:
    total = performance.total
    (light,) = level_lights(total)
    if light > Light.GREEN:
        words = f"PDs are too {'low' if total.ratio[0] > 1 else 'high'}"
    elif _too_few(performance):
        light, words = Light.GREY, "Too few defaults are expected to judge the PDs"
    else:
        words = "PDs are in line with defaults"
    expected = total.expected[0]
    return Finding(
        "PD level",
        light,
        f"{words}: {counted(performance.defaults, 'default')} ({percent(total.rate[0])}) where "
        f"they predict {expected:,.{int(expected < 20)}f} ({percent(total.pd[0])}).",
        essential=True,
    )


def judge_calibration(performance: Performance) -> Finding:
    bands = performance.deciles
    if max(bands.expected.sum(), bands.defaults.sum()) < 2 * FEWEST_DEFAULTS:
        return Finding("Calibration", Light.GREY, "There are too few defaults to judge PD bands.")
    *_, p = performance.hosmer_lemeshow
    # One stray default in a band that expects a tenth of one would settle the test on its own.
    light = light_of(max(p, _well_filled(bands).chi_square[1]), bands.misplaced, 0.15, 0.3)
    excuse = ""
    if light == Light.GREEN and p < AMBER_P:
        excuse = ", which is too little to matter" * (bands.misplaced < 0.15)
    elif light == Light.GREEN and bands.misplaced >= 0.15:
        excuse = ", which chance explains"
    return Finding(
        "Calibration",
        light,
        f"Band by band, defaults "
        f"{'follow' if light == Light.GREEN else 'stray from'} the PDs: the gaps add up to "
        f"{bands.misplaced:.0%} of predicted defaults{excuse} (Hosmer-Lemeshow {chance(p)}).",
    )


def _well_filled(bands: Groups) -> Groups:
    """The safest bands pooled until they expect five defaults."""
    first = min(int(bands.expected.cumsum().searchsorted(5)), len(bands.rows) - 1)
    starts = [0, *range(first + 1, len(bands.rows))]
    return Groups(
        *(np.add.reduceat(x, starts) for x in (bands.rows, bands.defaults, bands.expected))
    )


def judge_grades(performance: Performance) -> Finding:
    grades = performance.grades
    lights = np.array(level_lights(grades))
    in_use = counted(int(np.count_nonzero(grades.rows)), "grade")
    # A fault in a corner of the scale should not condemn the whole of it.
    stake = np.maximum(grades.shares, grades.defaults / max(grades.defaults.sum(), 1))
    if stake[lights > Light.GREEN].sum() < 0.01:
        if _too_few(performance):
            return Finding("Grades", Light.GREY, "Too few defaults are expected to judge grades.")
        return Finding(
            "Grades",
            Light.GREEN,
            f"Defaults are in line with the PDs across the {in_use} in use.",
        )
    names = np.array([grade.name for grade in performance.scale.grades])
    sides = [
        f"too {side} in {listed(names[faulty].tolist(), most=6)}"
        for side, which in (("low", grades.ratio > 1), ("high", grades.ratio < 1))
        if (faulty := which & (lights > Light.GREEN)).any()
    ]
    light = Light.RED if stake[lights == Light.RED].sum() >= 0.2 else Light.AMBER
    return Finding("Grades", light, f"Of {in_use} in use, PDs are {', and '.join(sides)}.")


@dataclass(frozen=True)
class Breakdown:
    """Performance in each period or segment."""

    grouping: Grouping
    whole: Performance

    @cached_property
    def groups(self) -> Groups:
        return self.whole.grouped(self.grouping.places)

    @cached_property
    def rankings(self) -> list[Ranking | None]:
        return [self.whole.of_rows(rows).ranking for rows in self.grouping.members()]

    @cached_property
    def lights(self) -> list[Light]:
        """The level only: within a segment of like borrowers, a lower AUC is no fault."""
        return level_lights(self.groups)


def judge_breakdowns(check: str, breakdowns: list[Breakdown]) -> Finding:
    faults = sorted(
        (-light, -rows, f"{one.grouping.name} {label} (too {'low' if ratio > 1 else 'high'})")
        for one in breakdowns
        for label, light, rows, ratio in zip(
            one.grouping.labels, one.lights, one.groups.rows, one.groups.ratio
        )
        if light > Light.GREEN
    )
    words = breakdowns[0].whole.words
    if not faults and _too_few(breakdowns[0].whole):
        return Finding(check, Light.GREY, words("Too few defaults are expected to judge them."))
    if not faults:
        names = listed(one.grouping.name for one in breakdowns)
        sentence = f"{words('PDs are in line with defaults in each group by')} {names}."
        return Finding(check, Light.GREEN, sentence)
    stake = max(one.groups.shares[np.equal(one.lights, Light.RED)].sum() for one in breakdowns)
    return Finding(
        check,
        Light.RED if stake >= 0.1 else Light.AMBER,
        f"{words('PDs miss the default rate in')} {listed((one[2] for one in faults), most=3)}.",
    )
