"""Each frozen form as SQL."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from creditcell.forms.additive import Additive
from creditcell.forms.blend import Form
from creditcell.forms.features import Curve, Feature, Levels, Steps
from creditcell.forms.network import Network
from creditcell.forms.trees import LEAF, Tree, Trees
from creditcell.points import EXACT
from creditcell.scorecard import CategoryBin, CodeBin, RangeBin, Scorecard, Term
from creditcell.sql.clauses import Step, case, total
from creditcell.sql.dialects import Dialect
from creditcell.sql.reading import Column


class Translation:
    """Expressions over the inputs' columns. `steps` gathers the working columns that they use."""

    def __init__(self, dialect: Dialect, columns: Mapping[str, Column]) -> None:
        self._dialect, self._columns = dialect, columns
        self._number = dialect.number
        self._steps: dict[int, Step] = defaultdict(dict)
        self._names: dict[str, str] = {}

    @property
    def steps(self) -> list[Step]:
        return [self._steps[depth] for depth in sorted(self._steps)]

    def points(self, card: Scorecard) -> str:
        terms = [self._feature(_as_feature(term)) for term in card.terms]
        points = self._double(total([self._number(card.base_points), *terms]))
        return f"FLOOR({points} * 1e{EXACT} + 0.5) / 1e{EXACT}"

    def log_odds(self, form: Form) -> str:
        if isinstance(form, Additive):
            terms = [self._number(form.intercept), *map(self._feature, form.features)]
            return self._double(total(terms))
        if isinstance(form, Trees):
            return self._trees(form)
        if isinstance(form, Network):
            return self._network(form)
        members = [self.log_odds(member.predictor) for member in form.members]
        return self._weighted(form.intercept, [one.weight for one in form.members], members)

    def _trees(self, form: Trees) -> str:
        features = [self._named(0, self._feature(feature)) for feature in form.features]
        leaves = [self._node(tree, 0, features) for tree in form.trees]
        result = self._double(total([self._number(form.base), *leaves]))
        if not form.sums_to_pd:
            return result
        return self._dialect.call("LN(arg0 / (1 - arg0))", self._named(1, result))

    def _node(self, tree: Tree, node: int, features: Sequence[str]) -> str:
        branches = []
        while tree.feature[node] != LEAF:
            under = f"{features[tree.feature[node]]} < {self._number(tree.threshold[node])}"
            branches.append((under, self._node(tree, node + 1, features)))
            node = tree.right[node]
        return case(branches, self._number(tree.value[node]))

    def _network(self, form: Network) -> str:
        units = [self._named(0, self._double(self._feature(one))) for one in form.features]
        for depth, layer in enumerate(form.layers, 1):
            sums = (self._weighted(b, w, units) for b, w in zip(layer.biases, zip(*layer.weights)))
            last = depth == len(form.layers)
            units = [self._named(depth, one if last else f"GREATEST({one}, 0)") for one in sums]
        return units[0]

    def _weighted(self, start: float, weights: Sequence[float], terms: Sequence[str]) -> str:
        # PostgreSQL stops at a product too small for a double, and these add nothing anyway.
        products = (f"{self._number(w)} * {x}" for w, x in zip(weights, terms) if abs(w) > 1e-30)
        return f"({total([self._number(start), *products])})"

    def _feature(self, feature: Feature) -> str:
        column, number = self._columns[feature.input], self._number
        branches = [(column.blank, number(feature.blank))]
        if isinstance(feature, Levels):
            groups: dict[float, tuple[str, ...]] = defaultdict(tuple)
            for category, value in zip(feature.categories, feature.values):
                groups[value] += (category,)
            branches += [(column.among(names), number(value)) for value, names in groups.items()]
            return case(branches, number(feature.others))
        branches += [(f"{column.name} = {number(c)}", number(value)) for c, value in feature.codes]
        if isinstance(feature, Steps):
            steps = zip(feature.edges, feature.values)
            branches += [(f"{column.name} < {number(e)}", number(value)) for e, value in steps]
        else:
            branches += self._lines(feature, column.name)
        return case(branches, number(feature.values[-1]))

    def _lines(self, curve: Curve, name: str) -> list[tuple[str, str]]:
        number, knots = self._number, dict(zip(curve.knots, curve.values))
        branches = [(f"{name} < {number(curve.knots[0])}", number(curve.values[0]))]
        if 0 in knots:  # As with weights: no product may be too small for a double.
            branches.append((f"ABS({name}) < 1e-200", number(knots[0])))
        for (start, first), (end, last) in pairwise(knots.items()):
            slope = number((last - first) / (end - start))
            line = f"{number(first)} + {slope} * ({name} - {number(start)})"
            branches.append((f"{name} < {number(end)}", line))
        return branches

    def _double(self, sql: str) -> str:
        return self._dialect.call("CAST(arg0 AS DOUBLE)", sql)

    def _named(self, depth: int, sql: str) -> str:
        name = self._names.setdefault(sql, f"cc_term_{len(self._names) + 1}")
        if not any(name in step for step in self._steps.values()):
            self._steps[depth][name] = sql
        return name


def _as_feature(term: Term) -> Feature:
    blank = term.bins[-1].points
    if groups := [bin_ for bin_ in term.bins if isinstance(bin_, CategoryBin)]:
        points = {category: group.points for group in groups for category in group.values}
        return Levels(
            input=term.input,
            categories=tuple(points),
            values=tuple(points.values()),
            others=next(group.points for group in groups if group.others),
            blank=blank,
        )
    return Steps(
        input=term.input,
        edges=tuple(term.edges),
        values=tuple(bin_.points for bin_ in term.bins if isinstance(bin_, RangeBin)),
        codes=tuple((bin_.code, bin_.points) for bin_ in term.bins if isinstance(bin_, CodeBin)),
        blank=blank,
    )
