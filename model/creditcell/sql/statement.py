"""The whole query: a table's own columns, and the results beside them."""

from collections.abc import Mapping, Sequence

from creditcell.errors import CreditcellError
from creditcell.headings import free_heading, heading_key
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.sql.clauses import BREAK, Step, bracketed, finished, select
from creditcell.sql.dialects import Dialect, dialect_named
from creditcell.sql.results import result_columns, working_steps
from creditcell.version import __version__
from creditcell.wording import listed, quoted

MOST_LINES = 500_000
_SLOW_TO_COMPILE = 1000


def query(
    model: Model,
    dialect: str,
    table: str = "borrowers",
    *,
    columns: Mapping[str, str] | None = None,
    scale: RatingScale | None = None,
) -> str:
    """One SELECT that scores every row of a table or view.

    `columns` maps an input to its column, where the database has another name for it.
    """
    target = dialect_named(dialect)
    names = list(model.input_names)
    for name, column in (columns or {}).items():
        if heading_key(name) not in (keys := list(map(heading_key, model.input_names))):
            inputs = listed(model.input_names, last="or")
            raise CreditcellError(f"The model has no input {quoted(name)}: choose {inputs}.")
        names[keys.index(heading_key(name))] = column
    steps = working_steps(model, target, [f"cc_source.{target.identifier(n)}" for n in names])
    lines = sum(sql.count(BREAK) for step in steps for sql in step.values())
    if lines > MOST_LINES:
        raise CreditcellError(
            f"{quoted(model.name)} is too large for a database to plan as one query: "
            "train a smaller kind, such as boosting."
        )
    results = [
        f"{sql} AS {target.identifier(free_heading(heading, names))}"
        for heading, sql in result_columns(model, scale or model.scale, target).items()
    ]
    remarks = [
        f"Model {quoted(model.name)} ({model.id}) for {target.title}, by creditcell {__version__}.",
        f"Scale and policy: {'as given' if scale else 'from the model'}.",
        *["Run SET jit = off first, or compiling this may take minutes."]
        * (target.name == "postgres" and lines > _SLOW_TO_COMPILE),
        *[f"This was translated for {target.title} and never run there: check its results."]
        * (not target.type_of),
    ]
    assemble = {"postgres": _beside_the_row, "tsql": _applied}.get(target.name, _excluded)
    body = assemble(target, f"{target.table(table)} AS cc_source", steps, results)
    return finished(BREAK.join([*(f"-- {remark}" for remark in remarks), body, ""]))


def _columns(step: Step) -> list[str]:
    return [f"{sql} AS {name}" for name, sql in step.items()]


def _excluded(dialect: Dialect, source: str, steps: Sequence[Step], results: Sequence[str]) -> str:
    """Select every column but the working ones."""
    own = dialect.call("* EXCLUDE (arg0)", ", ".join(name for step in steps for name in step))
    return _in_turn(source, "*", steps, "", [own, *results])


def _beside_the_row(_: Dialect, source: str, steps: Sequence[Step], results: Sequence[str]) -> str:
    """Carry the table's row as one value. OFFSET 0 stops PostgreSQL from repeating the work."""
    row = "cc_source AS cc_row"
    return _in_turn(source, row, steps, f"{BREAK}OFFSET 0", ["(cc_row).*", *results])


def _applied(_: Dialect, source: str, steps: Sequence[Step], results: Sequence[str]) -> str:
    joins = [
        f"CROSS APPLY {bracketed(select(_columns(step)))} AS cc_step_{number}"
        for number, step in enumerate(steps, 1)
    ]
    return BREAK.join([_from(["cc_source.*", *results], source), *joins])


def _in_turn(source: str, own: str, steps: Sequence[Step], end: str, last: Sequence[str]) -> str:
    parts = []
    for number, step in enumerate(steps, 1):
        body = _from([own, *_columns(step)], source) + end
        source, own = f"cc_step_{number}", "*"
        parts.append(f"{source} AS {bracketed(body)}")
    return "WITH " + f",{BREAK}".join(parts) + BREAK + _from(last, source)


def _from(columns: Sequence[str], source: str) -> str:
    return f"{select(columns)}{BREAK}FROM {source}"
