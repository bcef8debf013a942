"""A model as sheets and defined names."""

from creditcell.describe import facts
from creditcell.forms.additive import Additive
from creditcell.forms.blend import Blend
from creditcell.model import Model
from creditcell.scorecard import Scorecard
from creditcell_addin.formulas import grades, rows
from creditcell_addin.formulas.blocks import watch
from creditcell_addin.formulas.card import CardPage
from creditcell_addin.formulas.forms import FormPage
from creditcell_addin.formulas.functions import borrower_functions
from creditcell_addin.formulas.grades import Policy
from creditcell_addin.formulas.inputs_page import InputsPage
from creditcell_addin.formulas.syntax import Names, formula
from creditcell_addin.lending.workbook_model import AS_TRAINED, EMBEDDED_STATE
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.page import Highlight, Page

EDITED = "Edited: these are no longer the trained model's numbers"
_ACROSS = 7


def title_of(model: Model) -> str:
    return "Live scorecard" if isinstance(model.predictor, Scorecard) else "Live model"


class Compiled:
    def __init__(self, model: Model, policy: Policy, model_sheet: str, inputs_sheet: str) -> None:
        self.model, self.scale = model, policy.scale
        self.inputs = InputsPage(inputs_sheet, model, policy)
        self.page = page = Page(model_sheet, landscape=True)
        form = model.predictor
        self.has_reasons = isinstance(form, Scorecard | Additive)

        about = facts(model)
        constants: dict[str, tuple[str, object]] = {
            "_cc_base": ("Base", _base(model)),
            "_cc_adjustment": ("Adjustment", model.adjustment),
            "_cc_offset": ("Offset", model.points.offset),
            "_cc_factor": ("Factor", model.points.factor),
            "_cc_model": ("Fingerprint", model.id),
        }
        if model.development.response:
            constants["_cc_cut_off"] = "Cut-off", model.calibration.threshold
        top = 5 + len(about)
        below = top + len(constants) + 1
        self.body = (
            CardPage(page, below, model, form)
            if isinstance(form, Scorecard)
            else FormPage(page, below, model, form)
        )
        chance = "PD = 1 / (1 + EXP((score - offset) / factor))."
        page.put_title(title_of(model), f"{self.body.explanation} {chance}")
        for row, (label, fact) in enumerate(about, 4):
            self._put_line(row, label, fact)
        self.ranges: Names = self.inputs.names | self.body.names
        for row, (name, line) in enumerate(constants.items(), top):
            self.ranges[name] = self._put_line(row, *line).on(model_sheet)
        self._put_state([Area(top, 1, top + len(constants) - 1, 1), *self.body.watched])

    def _put_line(self, row: int, label: str, value: object) -> Area:
        self.page.put(row, 0, label, styles.LABEL.but(align="left", indent=1))
        self.page.widen(0, len(label) + 4)
        self.page.widen(1, 18)
        return self.page.put(row, 1, value, styles.PLAIN.but(align="left", indent=1))

    def _put_state(self, watched: list[Area]) -> None:
        changes = " + ".join(watch(self.page, watched) + self.inputs.changes)
        state = f'IF(IFERROR({changes}, 1) = 0, "{AS_TRAINED}", "{EDITED}")'
        cell = self._put_line(3, "State", None)
        look = styles.GREEN.but(bold=True, align="left", indent=1)
        self.page.put_across(3, 1, _ACROSS, formula(state, AS_TRAINED), look)
        self.page.highlights.append(Highlight(cell, f'{cell.fixed}<>"{AS_TRAINED}"', styles.RED))
        self.ranges[EMBEDDED_STATE] = cell.on(self.page.name)

    @property
    def card(self) -> CardPage:
        assert isinstance(self.body, CardPage)
        return self.body

    def functions(self) -> Names:
        own = borrower_functions(self.model, self.inputs, self.has_reasons)
        return own | rows.FUNCTIONS | grades.FUNCTIONS | self.body.functions()


def _base(model: Model) -> float:
    """A scorecard's base points, or the log-odds from which a blend starts."""
    form = model.predictor
    if isinstance(form, Scorecard):
        return form.base_points
    return form.intercept if isinstance(form, Blend) else 0.0
