"""Running the service."""

import os
import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from creditcell.errors import CreditcellError

MOST_CONNECTIONS = 500
MOST_HEADER_BYTES = 1 << 20


class _Bounded(HttpToolsProtocol):
    """uvicorn's quick parser would keep a header of any length in memory."""

    _pending = 0

    def data_received(self, data: bytes) -> None:
        self._pending += len(data)
        super().data_received(data)
        if self._pending > MOST_HEADER_BYTES:
            self.send_400_response("The request's headers are too long.")

    def on_headers_complete(self) -> None:
        self._pending = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._pending = 0
        super().on_body(body)


def configured(app: FastAPI, certificate: Path | None, private_key: Path | None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        access_log=False,  # A caller could put an applicant's details in the address.
        log_level="warning",
        lifespan="off",
        http=_Bounded,
        ws="none",
        proxy_headers=False,
        server_header=False,
        limit_concurrency=MOST_CONNECTIONS,
        timeout_graceful_shutdown=5,
        ssl_certfile=certificate,
        ssl_keyfile=private_key,
    )
    try:
        config.load()
    except OSError:
        raise CreditcellError(
            f"{certificate} is not a certificate that can be used: give it and its private key "
            "as PEM files."
        ) from None
    return uvicorn.Server(config)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        why = os.strerror(number) if number > 0 else "there is no such address"
        raise CreditcellError(
            f"The service cannot listen on {host}, port {port} ({why}): "
            "choose another with --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket, secure: bool) -> str:
    host, port = listener.getsockname()[:2]
    return f"http{'s' * secure}://{f'[{host}]' if ':' in host else host}:{port}"
