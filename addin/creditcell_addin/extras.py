"""The optional parts of creditcell, and what to say when one is not installed."""

from importlib.util import find_spec

from creditcell.errors import CreditcellError

_PACKAGES = {
    "service": ("fastapi", "httptools", "uvicorn"),
    "sql": ("sqlglot",),
    "cluster": ("distributed",),
}


def require_extra(extra: str) -> None:
    if not all(map(find_spec, _PACKAGES[extra])):
        raise CreditcellError(
            f'This needs the extra "{extra}": install creditcell again as "creditcell[{extra}]", '
            f'or from its folder with pip install ".[{extra}]".'
        )
