"""A model as one SQL query. It needs sqlglot, from the extra `sql`."""

from creditcell.sql.statement import query

__all__ = ["query"]
