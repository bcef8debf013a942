"""The steps from a sample to a fit, which each fold repeats: rebalance, select, learn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec.structs import replace as changed

from creditcell.forms.additive import Additive
from creditcell.forms.blend import Blend, Form, Member
from creditcell.forms.network import Layer, Network
from creditcell.forms.trees import Trees
from creditcell.training.evidence import counted_in
from creditcell.training.kinds import learner
from creditcell.training.kinds.learned import Learned
from creditcell.training.sample import Sample
from creditcell.training.selection import Selection, select
from creditcell.training.settings import Settings


@dataclass(frozen=True)
class Made:
    selection: Selection
    fits: dict[str, Learned]


def make(sample: Sample, kinds: Sequence[str], settings: Settings) -> Made:
    """Fit each of `kinds` on the same rows and inputs."""
    fitted, shift = _rebalanced(sample, settings.rebalance)
    # Elimination refits dozens of times, so boosting stands in for a battery of kinds.
    selector = "boosting" if settings.kind in ("auto", "ensemble") else settings.kind
    selection = select(fitted, selector, settings.max_inputs)
    if selection.dropped:
        fitted = fitted.only(selection.kept)
    fits = {}
    for kind in kinds:
        learned = learner(kind)(fitted)
        learned.verify(fitted)
        fits[kind] = _corrected(learned, shift, sample.only(selection.kept)) if shift else learned
    return Made(selection, fits)


def _rebalanced(sample: Sample, goods_a_bad: float | None) -> tuple[Sample, float]:
    """Fewer good rows, and the shift of the log-odds that makes up for those left out."""
    if goods_a_bad is None:
        return sample, 0.0
    goods = sample.weights * (1 - sample.bad)
    kept = goods.cumsum() - goods < goods_a_bad * (sample.weights @ sample.bad)
    if kept.all():
        return sample, 0.0
    return sample.take(kept | (sample.bad == 1)), float(np.log(goods[kept].sum() / goods.sum()))


def _corrected(learned: Learned, shift: float, whole: Sample) -> Learned:
    card = learned.card
    if card:
        columns = dict(zip(whole.names, whole.columns))
        inputs = [
            (counted_in(one.bins, columns[one.column.name], whole.bad, whole.weights), effects)
            for one, effects in card.inputs
        ]
        card = replace(card, intercept=card.intercept + shift, inputs=inputs)
    coefficients = tuple(
        changed(one, estimate=round(one.estimate + shift, 8)) if one.vif is None else one
        for one in learned.coefficients
    )
    return Learned(_shifted(learned.form, shift), None, card, coefficients, learned.set_aside)


def _shifted(form: Form, shift: float) -> Form:
    match form:
        case Additive() | Blend():
            return changed(form, intercept=form.intercept + shift)
        case Network(layers=(*hidden, last)):
            return changed(form, layers=(*hidden, Layer(last.weights, (last.biases[0] + shift,))))
        case Trees(sums_to_pd=False):
            return changed(form, base=form.base + shift)
        case _:
            return Blend(shift, (Member("forest", 1.0, form),))
