"""What creditcell raises and warns."""


class CreditcellError(ValueError):
    """A refusal. Its message says what is wrong, where, and what to do."""


class AmbiguousError(CreditcellError):
    """A text can be read in two ways, and the user has to say which."""

    def __init__(self, message: str, dates: bool = False, cell: str = "") -> None:
        super().__init__(message)
        self.dates = dates
        """Whether the doubt is the order of day and month, rather than the decimal mark."""
        self.cell = cell
        """The text and its place, in words."""


class CreditcellWarning(UserWarning):
    """Results were given, but something about the data deserves a look."""
