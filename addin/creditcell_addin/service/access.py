"""Who may call the service, and how much they may send."""

import asyncio
import hmac
import ipaddress
import re
from dataclasses import dataclass
from functools import lru_cache

from starlette.requests import ClientDisconnect, Request

from creditcell.errors import CreditcellError
from creditcell_addin.service.refusal import Refusal

KEY_VARIABLE = "CREDITCELL_API_KEY"
SHORTEST_KEY = 16
MOST_BYTES = 16 << 20
MOST_SECONDS = 60

_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d+)?")


@lru_cache
def is_loopback(host: str) -> bool:
    """
    >>> [is_loopback(host) for host in ("LocalHost", "127.0.0.1", "::1", "0.0.0.0", "bank.example")]
    [True, True, True, False, False]
    """
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    """The address on which the service listens."""
    key: str | None = None

    def __post_init__(self) -> None:
        if self.key is None and not is_loopback(self.host):
            raise CreditcellError(
                f"Other computers could reach the service at {self.host or 'every address'}: "
                f"put an API key in the environment variable {KEY_VARIABLE} first."
            )
        if self.key is not None and not re.fullmatch(rf"[!-~]{{{SHORTEST_KEY},}}", self.key):
            raise CreditcellError(
                f"The API key in {KEY_VARIABLE} is too weak or cannot be sent: use {SHORTEST_KEY} "
                "or more letters, digits and signs, with no spaces or accents."
            )

    def answers_to(self, request: Request) -> bool:
        """A web page could point a name of its own at this computer, and read the answers."""
        named = _HOST.fullmatch(request.headers.get("host", ""))
        return bool(named and is_loopback(named[1] or named[2])) or not is_loopback(self.host)

    def check_key(self, request: Request) -> None:
        if self.key is None:
            return
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not hmac.compare_digest(
            request.headers.get("x-api-key", bearer).encode(), self.key.encode()
        ):
            raise Refusal(401, "The API key is missing or wrong: send it.", ["X-API-Key"])


async def body_of(request: Request) -> bytes:
    body = bytearray()
    _limit(int(request.headers.get("content-length", 0)))
    try:
        async with asyncio.timeout(MOST_SECONDS):
            async for part in request.stream():
                body += part
                _limit(len(body))
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "The body did not arrive in full: send it again.") from None
    return bytes(body)


def _limit(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal(413, f"The body is over {MOST_BYTES >> 20} MB: split the batch.")
