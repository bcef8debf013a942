"""A request that gets no score."""

from collections.abc import Sequence


class Refusal(Exception):
    def __init__(self, status: int, detail: str, fields: Sequence[str] = ()) -> None:
        super().__init__(detail)
        self.status, self.detail, self.fields = status, detail, list(fields)
