import pytest

import creditcell
from creditcell_addin.demo.borrowers import past_loans


@pytest.fixture(scope="session")
def sound():
    """A model with a development AUC to be judged against."""
    return creditcell.train(past_loans(8000), "default", name="sound", folds=3)


@pytest.fixture
def later():
    """New loans from the same synthetic population."""
    return past_loans(6000, seed=7)
