"""The scorecard, as one kind among the others."""

from creditcell.training.fit import fit
from creditcell.training.kinds.learned import Learned
from creditcell.training.kinds.terms import additive
from creditcell.training.preparation import by_bins
from creditcell.training.sample import Sample


def learn_scorecard(sample: Sample) -> Learned:
    card = fit(sample.evidence, sample.bad, sample.weights)
    terms = [by_bins(evidence, effects) for evidence, effects in card.inputs]
    form = additive(card.intercept, terms, [1.0] * len(terms), sample)
    return Learned(form, card=card, set_aside=card.set_aside)
