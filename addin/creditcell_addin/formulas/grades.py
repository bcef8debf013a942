"""From a PD to a grade and its terms, by the workbook's policy sheet or by a range of grades."""

from collections.abc import Mapping
from dataclasses import dataclass

from creditcell.ratings import DECISIONS, ON_THE_BOUND, RatingScale
from creditcell_addin.formulas.blocks import Block
from creditcell_addin.formulas.syntax import Names, formula, signs, texts
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.page import Formula, Page

_SPARE_GRADES = 20
_ROLES = ("name", "upper", "decision", "rate", "limit", "lower")
NUMERIC_ROLES = ("upper", "lower", "rate", "limit")
_WORKINGS = (*_ROLES, "bound", "sound")
_NAME_HEADINGS = ("grade", "rating", "band", "class")
_BOUND_HEADINGS = ("pd up to", "pd", "max pd", "maximum pd", "upper pd", "pd to", "upper bound")
_OTHER_HEADINGS = ("decision", "rate", "interest rate", "limit", "")


@dataclass(frozen=True)
class Policy:
    """A scale, and where it stands in the workbook under the name CreditPolicy."""

    scale: RatingScale
    heading_rows: int
    anchors: Mapping[str, str]
    """A cell in the column of each role that it has, such as "name" and "upper"."""
    percent: bool = False


def grade_of(pd: str, bounds: str = "_cc_bounds") -> str:
    """The place of a PD's grade."""
    beyond = signs(f"{pd} * {ON_THE_BOUND}", bounds, many=True)
    return f"1 + SUMPRODUCT(--({beyond} > 0))"


def by_grade(pd: str, column: str) -> str:
    """What one of the workbook's lists, such as `_cc_grades`, gives for a PD."""
    return f"IF(_cc_policy_is_sound, INDEX({column}, {grade_of(pd)}), #VALUE!)"


def _rank(decision: str) -> str:
    return f"SUMPRODUCT((TRIM({decision}) = {texts(DECISIONS)}) * {{1,2,3}})"


def _decision(cell: str) -> str:
    return f'IF(TRIM({cell}) = "", "", INDEX({texts(["?", *DECISIONS])}, 1, 1 + {_rank(cell)}))'


def _is_sound(grade: tuple[str, str, str], before: tuple[str, str] | None) -> str:
    """Whether a grade's name, bound and decision follow properly from the grade before."""
    name, bound, decision = grade
    order = f"{bound} > 0"
    if before:
        order = f"""{bound} > {before[0]}, SIGN(LEN({decision})) = SIGN(LEN({before[1]})),
            {_rank(decision)} >= {_rank(before[1])}"""
    return f'AND({name} <> "", ISNUMBER({bound}), {bound} <= 1, {decision} <> "?", {order})'


def put_workings(page: Page, left: int, policy: Policy) -> Names:
    """Copy the policy into hidden columns, with room for more grades, and judge it as Python does.

    They are hidden so that nobody edits the copy in place of the policy.
    """
    block = Block(page, 0, dict.fromkeys(_WORKINGS, styles.PLAIN), left=left)
    for place in range(len(policy.scale.grades) + _SPARE_GRADES):
        copies = _copies(policy, place)
        bound = block.beside("upper")
        block.rows.append(
            [
                *copies,
                formula(f"IF(ISNUMBER({bound}), {bound}, 1)", copies[1].value or 1),
                formula(f"IFERROR({_is_sound_row(block)}, 0)", 1),
            ]
        )
    block.put(hidden=_WORKINGS)
    sound = block.cells("sound")
    verdict = f"""IFERROR(AND(SUM({sound}) = ROWS({sound}), MAX({block.cells("upper")}) = 1,
        COUNTA(INDEX(CreditPolicy, 0, 1)) <= ROWS({sound})), FALSE)"""
    judged = page.put(*block.area("sound", -1)[:2], formula(verdict, True))
    return {
        "_cc_policy_is_sound": judged.on(page.name),
        "_cc_grades": block.cells("name"),
        "_cc_bounds": block.cells("bound"),
        "_cc_decisions": block.cells("decision"),
        "_cc_rates": block.cells("rate"),
        "_cc_limits": block.cells("limit"),
    }


def _copies(policy: Policy, place: int) -> list[Formula]:
    """A cell for each role, which is empty past the policy's end."""
    row, grades = place + 1 + policy.heading_rows, policy.scale.grades
    values: list[object] = [None] * len(_ROLES)
    if place < len(grades):
        own, before = grades[place], grades[place - 1].pd_up_to if place else 0
        lower = before if "lower" in policy.anchors else None
        values = [own.name, own.pd_up_to, own.decision, own.rate, own.limit, lower]
    copies = []
    for role, value in zip(_ROLES, values):
        copy = '""'
        if anchor := policy.anchors.get(role):
            cell = f"INDEX(CreditPolicy, {row}, COLUMN({anchor}) - MIN(COLUMN(CreditPolicy)) + 1)"
            in_percent = policy.percent and role in ("upper", "lower")
            number = f"ROUND({cell} / 100, 15)" if in_percent else cell
            words = {"name": f"TRIM({cell})", "decision": _decision(cell)}
            copy = words.get(role, f'IF({cell} & "" = "", "", {number})')
        text = f'IF({row} > ROWS(CreditPolicy), "", {copy})'
        copies.append(formula(text, "" if value is None else value))
    return copies


def _is_sound_row(block: Block) -> str:
    name, bound, decision, rate, limit, lower = map(block.beside, _ROLES)
    before = (block.beside("upper", 1), block.beside("decision", 1)) if block.rows else None
    tests = [
        _is_sound((name, bound, decision), before),
        f"SUMPRODUCT(--(_cc_grades = {name})) = 1",
        f'IF({lower} = "", TRUE, ABS({lower} - {before[0] if before else 0}) < 0.000000000001)',
        *(f'OR({one} = "", AND(ISNUMBER({one}), {one} >= 0))' for one in (rate, limit)),
    ]
    spare = f'{name} & {bound} & {decision} = ""'
    return f"IF({spare}, {int(bool(block.rows))}, IF(AND({', '.join(tests)}), 1, 0))"


_GIVEN = "name_at(k)", "bound_at(k)", "decision"
_GIVEN_BEFORE = "bound_at(k - 1)", "decision_at(k - 1)"

# `grades` is a table of three columns: the grade, its bound and its decision.
FUNCTIONS: Names = {
    "_cc_own_scale": """LAMBDA(
        IF(_cc_policy_is_sound, HSTACK(_cc_grades, _cc_bounds, _cc_decisions), #VALUE!))""",
    "_cc_usual_headings": f"""LAMBDA(block, LET(
        heading_of, LAMBDA(j, LOWER(TRIM(INDEX(block, 1, j)))),
        AND(OR(heading_of(1) = {texts(_NAME_HEADINGS)}),
            OR(heading_of(2) = {texts(_BOUND_HEADINGS)}),
            MIN(MAP(SEQUENCE(COLUMNS(block)),
                LAMBDA(j, IF(OR(j < 3, heading_of(j) = {texts(_OTHER_HEADINGS)}), 1, 0))))
            = 1)))""",
    "_cc_scale": f"""LAMBDA(block, LET(
        top, IF(ISNUMBER(INDEX(block, 1, 2)), 0, 1),
        bottom, MAX(MAP(SEQUENCE(ROWS(block)),
            LAMBDA(k, IF(INDEX(block, k, 1) & INDEX(block, k, 2) = "", 0, k)))),
        places, SEQUENCE(bottom - top, 1, top + 1),
        decides, IF(COLUMNS(block) < 3, FALSE, OR(top = 0, TRIM(INDEX(block, 1, 3)) = "decision")),
        name_at, LAMBDA(k, TRIM(INDEX(block, k, 1))),
        bound_at, LAMBDA(k, INDEX(block, k, 2)),
        decision_at, LAMBDA(k, IF(decides, {_decision("INDEX(block, k, 3)")}, "")),
        sound, MAP(places, LAMBDA(k, LET(decision, decision_at(k), IF(
            IF(k = top + 1, {_is_sound(_GIVEN, None)}, {_is_sound(_GIVEN, _GIVEN_BEFORE)}),
            1, 0)))),
        IF(AND(IF(top = 0, TRUE, _cc_usual_headings(block)), MIN(sound) = 1, bound_at(bottom) = 1),
            HSTACK(MAP(places, name_at), MAP(places, bound_at), MAP(places, decision_at)),
            #VALUE!)))""",
    "_cc_grade": f"LAMBDA(pd, grades, {grade_of('pd', 'INDEX(grades, 0, 2)')})",
    "_cc_rating": """LAMBDA(x, grades, IF(ISERROR(x), x, IF(LOWER(TRIM(x)) = "pd", "Rating", LET(
        pd, IFERROR(_cc_number(x), #VALUE!),
        IF(pd = "", "", IF(OR(pd < 0, pd > 1), #NUM!,
            INDEX(grades, _cc_grade(pd, grades), 1)))))))""",
    "CREDIT_RATING": """LAMBDA(pd, [rating_scale], LET(
        grades, IF(ISOMITTED(rating_scale), _cc_own_scale(), _cc_scale(rating_scale)),
        IF(ISERROR(INDEX(grades, 1, 1)), #VALUE!,
            _cc_map(pd, LAMBDA(x, _cc_rating(x, grades))))))""",
}
