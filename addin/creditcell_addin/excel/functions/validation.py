"""Ranking power and drift."""

from collections.abc import Callable

from creditcell_addin.excel.arguments import Argument
from creditcell_addin.excel.call import Call
from creditcell_addin.excel.functions import cell_function


@cell_function(
    "=CREDIT_AUC(L2:L900, M2:M900)",
    pd="The PDs, or any numbers that rise with risk.",
    outcome="For each PD, 1, TRUE or Yes for a default, and 0, FALSE or No for none.",
)
def credit_auc(call: Call, pd: Argument, outcome: Argument) -> object:
    """How well PDs rank borrowers: 0.5 is chance, and 1 is perfect.

    Ties count a half. A row is left out if its PD or outcome is blank or #N/A, and so is a heading.
    A score rises with safety, so pass it with a minus sign. The Gini is twice the AUC, less 1.
    """
    from creditcell_addin.reports.cell_statistics import auc_of

    return auc_of(pd.line, outcome.line, _addresses(pd), _addresses(outcome))


@cell_function(
    "=CREDIT_PSI(Before!L2:L900, L2:L700)",
    before="The earlier values: PDs, scores, ratings or any input, one for each borrower.",
    after="The later values. There need not be as many.",
)
def credit_psi(call: Call, before: Argument, after: Argument) -> object:
    """The population stability index: under 0.10 is stable, and from 0.25 is a large shift.

    Numbers are cut into ten equal bands of the earlier values, and text has a band for each value.
    A band that is empty on one side counts there as half a row. Blanks, #N/A and a heading that
    both ranges share are left out.
    """
    from creditcell_addin.reports.cell_statistics import psi_of

    return psi_of(before.line, after.line, _addresses(before), _addresses(after))


def _addresses(line: Argument) -> Callable[[int], str]:
    return lambda place: line.address(0, place) if line.shape[0] == 1 else line.address(place, 0)
