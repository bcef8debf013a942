"""What creditcell raises and warns."""


class CreditcellError(ValueError):
    """A refusal. Its message says what is wrong, where, and what to do."""


class CreditcellWarning(UserWarning):
    """Results were given, but something about the data deserves a look."""
