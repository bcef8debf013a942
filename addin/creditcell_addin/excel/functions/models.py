"""What a model is and what it needs."""

from creditcell_addin.excel.arguments import Argument
from creditcell_addin.excel.call import Call
from creditcell_addin.excel.functions import cell_function

MODEL = "The model file's path, or a cell that holds it. Left out, the workbook's own model."


@cell_function("=CREDIT_INPUTS(CreditModel)", model=MODEL)
def credit_inputs(call: Call, model: Argument | None = None) -> object:
    """The names of the columns that a model needs.

    They spill down, strongest first, so they can serve as the labels of a form.
    """
    return [[name] for name in call.model(model).input_names]


@cell_function("=CREDIT_MODEL(CreditModel)", model=MODEL)
def credit_model(call: Call, model: Argument | None = None) -> object:
    """A model's name, date and quality, and what its PD means.

    Two columns: a label and its text. They include the default definition, the horizon, the base
    rate and the out-of-sample AUC.
    """
    from creditcell.describe import facts

    return facts(call.model(model))
