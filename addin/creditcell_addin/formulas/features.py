"""Features on a sheet, and the formulas that work them out from a borrower's values."""

from collections.abc import Sequence

from creditcell.forms.features import Curve, Feature, Levels
from creditcell.inputs import Input
from creditcell_addin.formulas.blocks import Block
from creditcell_addin.formulas.syntax import Names
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.page import Page

_TEXT, _NUMBER = styles.TEXT, styles.NUMBER
_FEATURES = {
    "Feature of": _TEXT, "Shape": _TEXT, "Feature": _NUMBER, "Input": _NUMBER,
    "First piece": _NUMBER, "Last piece": _NUMBER, "Exceptions": _NUMBER, "If blank": _NUMBER,
}  # fmt: skip
_PIECES = {"Piece of": _TEXT, "Holds": _TEXT, "Piece": _NUMBER, "At": _NUMBER, "Value": _NUMBER}

FUNCTIONS: Names = {
    # Halving finds the last piece at or under x, or else the first one.
    "_cc_piece": """LAMBDA(x, low, high, IF(low >= high, low, LET(middle, INT((low + high + 1) / 2),
        IF(SIGN(x - INDEX(_cc_pieces, middle, 1)) < 0,
            _cc_piece(x, low, middle - 1), _cc_piece(x, middle, high)))))""",
    "_cc_ordinary": """LAMBDA(x, f, LET(
        high, INDEX(_cc_features, f, 3),
        k, _cc_piece(x, INDEX(_cc_features, f, 2), high),
        level, INDEX(_cc_pieces, k, 2) + 0,
        IF(OR(k = high, INDEX(_cc_shapes, f, 1) <> "lines"), level, LET(
            knot, INDEX(_cc_pieces, k, 1),
            rise, INDEX(_cc_pieces, k + 1, 2) - level,
            level + rise / (INDEX(_cc_pieces, k + 1, 1) - knot) * MAX(x - knot, 0)))))""",
    "_cc_feature": """LAMBDA(x, f, IF(ISNUMBER(x), LET(
            high, INDEX(_cc_features, f, 3),
            exceptions, INDEX(_cc_features, f, 4),
            IF(exceptions = 0, _cc_ordinary(x, f), LET(
                k, _cc_piece(x, high + 1, high + exceptions),
                IF(SIGN(x - INDEX(_cc_pieces, k, 1)) = 0,
                    INDEX(_cc_pieces, k, 2) + 0, _cc_ordinary(x, f))))),
        INDEX(_cc_features, f, 5) + 0))""",
    "_cc_features_of": """LAMBDA(values, first, how_many, MAP(SEQUENCE(how_many, 1, first),
        LAMBDA(f, _cc_feature(INDEX(values, INDEX(_cc_features, f, 1), 1), f))))""",
}


class FeatureTables:
    """A row for each feature, and under them a row for each piece of each feature.

    A feature's ordinary pieces rise, and so do its exceptions after them: codes or categories.
    """

    def __init__(
        self, page: Page, top: int, features: Sequence[Feature], inputs: Sequence[Input]
    ) -> None:
        table = Block(page, top, _FEATURES)
        pieces = Block(page, top + len(features) + 3, _PIECES)
        places = {input_.name: place for place, input_ in enumerate(inputs)}
        for number, feature in enumerate(features, 1):
            place = places[feature.input]
            shape, ordinary, exceptions = _pieces(feature, inputs[place])
            first = len(pieces.rows) + 1
            extent = first, first + len(ordinary) - 1, len(exceptions)
            table.rows.append([feature.input, shape, number, place + 1, *extent, feature.blank])
            for piece, (holds, at, value) in enumerate(ordinary + exceptions, first):
                pieces.rows.append([feature.input, holds, piece, at, value])
        table.put(about="A feature turns one input into a number, by its pieces below.")
        self.below = pieces.put(
            about="Steps take the value of the last piece reached, and lines run between pieces. "
            "A code or category has its own."
        )
        numbers = table.area("Input").around(table.area("If blank"))
        levels = pieces.area("At").around(pieces.area("Value"))
        self.watched = [table.area("Shape").around(numbers), levels]
        self.names: Names = {
            "_cc_features": numbers.on(page.name),
            "_cc_shapes": table.cells("Shape"),
            "_cc_pieces": levels.on(page.name),
        }


_Pieces = list[tuple[str, float | None, float]]


def _pieces(feature: Feature, input_: Input) -> tuple[str, _Pieces, _Pieces]:
    if isinstance(feature, Levels):
        own = dict(zip(feature.categories, feature.values))
        known = enumerate(input_.categories, 1)
        levels: _Pieces = [(name, place, own[name]) for place, name in known if name in own]
        return "categories", [("any other", None, feature.others)], levels
    codes: _Pieces = [("code", code, value) for code, value in sorted(feature.codes)]
    if isinstance(feature, Curve):
        return "lines", [("at", *pair) for pair in zip(feature.knots, feature.values)], codes
    steps: _Pieces = [("from", *pair) for pair in zip(feature.edges, feature.values[1:])]
    return "steps", [("lowest", None, feature.values[0]), *steps], codes
