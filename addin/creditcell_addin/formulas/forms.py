"""Additive terms, trees, networks and blends of them on a sheet, and the formulas that read it."""

import math

from creditcell.errors import CreditcellError
from creditcell.forms.additive import Additive
from creditcell.forms.blend import Blend, Form, Member
from creditcell.forms.network import Network
from creditcell.forms.scoring import reason_for
from creditcell.forms.trees import LEAF, Trees
from creditcell.inputs import NEW_CATEGORY, CategoryInput
from creditcell.model import Model
from creditcell.points import EXACT
from creditcell_addin.formulas import features
from creditcell_addin.formulas.blocks import Block
from creditcell_addin.formulas.syntax import Names, for_each_input, signs
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.page import Page

MOST_NUMBERS = 150_000
"""Thresholds, leaf values and weights. Every borrower's formula works through a share of them."""

_TEXT, _NUMBER = styles.TEXT, styles.NUMBER
_PARTS = {"Part": _TEXT, "Form": _TEXT, "Weight": _NUMBER, "Starts from": _NUMBER}
_NODES = {
    "Node of": _TEXT, "Is": _TEXT, "Node": _NUMBER, "Feature": _NUMBER,
    "Threshold, or leaf's value": _NUMBER, "Or else node": _NUMBER,
}  # fmt: skip
_REASONS = {"Reason for": _TEXT, "Reason": _TEXT, "Number": _NUMBER}
_LEAF = """LAMBDA(levels, node, LET(f, INDEX(_cc_nodes, node, 1), IF(f = 0,
    INDEX(_cc_nodes, node, 2) + 0,
    _cc_leaf(levels, IF(SIGN(INDEX(levels, f, 1) - INDEX(_cc_nodes, node, 2)) < 0,
        node + 1, INDEX(_cc_nodes, node, 3))))))"""


def _size(form: Additive | Trees | Network) -> int:
    pieces = sum(len(feature.values) for feature in form.features)
    if isinstance(form, Trees):
        return pieces + sum(len(tree.value) for tree in form.trees)
    if isinstance(form, Network):
        return pieces + sum((len(one.weights) + 1) * len(one.biases) for one in form.layers)
    return pieces


class FormPage:
    explanation = (
        "The log-odds are the base plus each part times its weight. The score is "
        "offset - factor × log-odds, plus the adjustment."
    )

    def __init__(self, page: Page, top: int, model: Model, form: Form) -> None:
        self._page, self._model = page, model
        members = (
            form.members if isinstance(form, Blend) else (Member(model.development.kind, 1, form),)
        )
        if (size := sum(_size(member.predictor) for member in members)) > MOST_NUMBERS:
            raise CreditcellError(
                f"{model.name} holds {size:,} numbers, and formulas can take {MOST_NUMBERS:,}: "
                "embed a scorecard, tree, boosting or neural model, or use the add-in."
            )
        parts = Block(page, top, _PARTS)
        for member in members:
            part = member.predictor
            start = getattr(part, "intercept", getattr(part, "base", 0.0))
            parts.rows.append([member.kind, type(part).__name__.lower(), member.weight, start])
        tables = features.FeatureTables(page, parts.put(), form.features, model.inputs)
        self._top = tables.below
        self.watched = [parts.area("Weight").around(parts.area("Starts from")), *tables.watched]
        self.names = tables.names
        self._functions = dict(features.FUNCTIONS)
        self._nodes = Block(page, 0, _NODES)

        first, terms = 1, []
        for place, member in enumerate(members):
            part = member.predictor
            log_odds = self._log_odds(part, place + 1, parts.cell("Starts from", place))
            self._functions[f"_cc_part_{place + 1}"] = f"LAMBDA(levels, {log_odds})"
            levels = f"_cc_features_of(values, {first}, {len(part.features)})"
            terms.append(f"{parts.cell('Weight', place)} * _cc_part_{place + 1}({levels})")
            first += len(part.features)
        self._functions["_cc_total"] = (
            f"LAMBDA(values, _cc_offset - _cc_factor * (_cc_base + {' + '.join(terms)}))"
        )
        if isinstance(form, Additive):
            self._add_reasons(form)
        if self._nodes.rows:
            self._add_nodes()

    def functions(self) -> Names:
        return self._functions

    def _put(self, block: Block, about: str) -> None:
        block.top = self._top
        self._top = block.put(about=about)

    def _log_odds(self, part: Additive | Trees | Network, number: int, start: str) -> str:
        if isinstance(part, Additive):
            return f"{start} + SUM(levels)"
        if isinstance(part, Network):
            return f"{start} + {self._layers(part, number)}"
        leaves = f"MAP({self._roots(part, number)}, LAMBDA(root, _cc_leaf(levels, root)))"
        total = f"{start} + SUM({leaves})"
        return f"LET(share, {total}, LN(share / (1 - share)))" if part.sums_to_pd else total

    def _roots(self, form: Trees, number: int) -> str:
        roots = Block(self._page, 0, {f"Part {number}": _TEXT, "Root node": _NUMBER})
        nodes = self._nodes.rows
        for count, tree in enumerate(form.trees, 1):
            root, name = len(nodes) + 1, f"tree {count}"
            roots.rows.append([name, root])
            for node, feature in enumerate(tree.feature):
                if feature == LEAF:
                    nodes.append([name, "a leaf", root + node, 0, tree.value[node], None])
                else:
                    split = feature + 1, tree.threshold[node], root + tree.right[node]
                    nodes.append([name, form.features[feature].input, root + node, *split])
        self._put(roots, "Each tree adds the value of one leaf, which is reached from its root.")
        self.watched.append(roots.area("Root node"))
        return roots.cells("Root node")

    def _add_nodes(self) -> None:
        self._put(self._nodes, "If its feature is under the threshold, a node leads to the next.")
        numbers = self._nodes.area("Feature").around(self._nodes.area("Or else node"))
        self.watched.append(numbers)
        self.names["_cc_nodes"] = numbers.on(self._page.name)
        self._functions["_cc_leaf"] = _LEAF

    def _layers(self, form: Network, number: int) -> str:
        signal = "TRANSPOSE(levels)"
        sources = [feature.input for feature in form.features]
        for count, layer in enumerate(form.layers, 1):
            units = [f"unit {unit + 1}" for unit in range(len(layer.biases))]
            heading = {f"Part {number}, layer {count}": _TEXT}
            block = Block(self._page, 0, heading | dict.fromkeys(units, _NUMBER))
            block.rows = [[name, *own] for name, own in zip(sources, layer.weights)]
            block.rows.append(["bias", *layer.biases])
            floor = "" if layer is form.layers[-1] else ", and is at least 0"
            self._put(block, f"A unit adds up its bias and each row times its weight{floor}.")
            cells = block.area(units[0]).around(block.area(units[-1]))
            self.watched.append(cells)
            weights = cells._replace(bottom=cells.bottom - 1).on(self._page.name)
            biases = cells._replace(top=cells.bottom).on(self._page.name)
            signal = f"MMULT({signal}, {weights}) + {biases}"
            if layer is not form.layers[-1]:
                signal = f"_cc_relu({signal})"
            sources = units
        self._functions["_cc_relu"] = "LAMBDA(sums, (sums + ABS(sums)) / 2)"
        return f"SUM({signal})"

    def _add_reasons(self, form: Additive) -> None:
        """An input's reasons are for a blank, and then for each category, or side and code."""
        block = Block(self._page, self._top, _REASONS)
        for number, input_ in enumerate(self._model.inputs, 1):
            first = len(block.rows)
            if isinstance(input_, CategoryInput):
                examples = [NEW_CATEGORY, *range(len(input_.categories))]
                step = "x"
            else:
                typical = input_.typical
                below, above = (math.nextafter(typical, end) for end in (-math.inf, math.inf))
                examples = [below, typical, above, *input_.codes]
                step = f"1 + SIGN(x - {block.cell('Number', first + 2)})"
                if count := len(input_.codes):
                    codes = signs("x", block.cells("Number", first + 4, count))
                    step = f"MAX({step}, SUM(({codes} = 0) * SEQUENCE({count}, 1, 3)))"
            for place, value in enumerate([math.nan, *examples]):
                shown = not isinstance(input_, CategoryInput) and (place == 2 or place > 3)
                block.rows.append(
                    [input_.name, reason_for(input_, value), value if shown else None]
                )
            self._functions[f"_cc_reason_{number}"] = f"""LAMBDA(x,
                INDEX({block.cells("Reason", first)}, IF(ISNUMBER(x), 2 + {step}, 1), 1))"""
        self._put(block, "The reasons given, if an input costs points.")
        owners = [feature.input for feature in form.features]
        order = ";".join(str(owners.index(name) + 1) for name in self._model.input_names)
        self._functions["_cc_reasons_of"] = f"""LAMBDA(values, LET(
            reasons, {for_each_input("_cc_reason", len(owners))},
            _cc_costliest(
                MAP(values, {{{order}}},
                    LAMBDA(x, f, ROUND(-_cc_factor * _cc_feature(x, f), {EXACT}))),
                LAMBDA(k, INDEX(reasons, k, 1)))))"""
