"""The service's routes."""

import json
import logging
import traceback
from collections.abc import Awaitable, Callable
from importlib.resources import files

from fastapi import FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.results import Results
from creditcell_addin.service import schema
from creditcell_addin.service.access import Access, body_of
from creditcell_addin.service.answers import Json, answers, identity, only_answer
from creditcell_addin.service.applicants import many_applicants, one_applicant
from creditcell_addin.service.refusal import Refusal

Route = Callable[[Request], Awaitable[Response]]

_PAGE = {
    "/": ("form.html", "text/html"),
    "/form.css": ("form.css", "text/css"),
    "/form.js": ("form.js", "text/javascript"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_LOCAL = Access()


def make_app(model: Model, scale: RatingScale | None = None, access: Access = _LOCAL) -> FastAPI:
    # FastAPI's own documentation pages load scripts from outside, and its telemetry may export.
    app = FastAPI(
        title=model.name,
        version=model.id,
        description=schema.description(model),
        openapi_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    who, keyed = identity(model), access.key is not None

    def reply(content: Json, status: int = 200) -> Response:
        return _json({"model": who, **content}, status)

    def guarded(routes: ASGIApp) -> ASGIApp:
        async def guard(scope: Scope, receive: Receive, send: Send) -> None:
            try:
                if access.answers_to(Request(scope)):
                    await routes(scope, receive, send)
                    return
                detail = "The Host header names another computer: call localhost."
                answer = _json({"detail": detail, "fields": ["Host"]}, 400)
            except Refusal as refusal:
                answer = reply({"detail": refusal.detail, "fields": refusal.fields}, refusal.status)
            except Exception as error:
                _log_without_values(error)
                answer = reply({"detail": "The service failed: see its log.", "fields": []}, 500)
            await answer(scope, receive, send)

        return guard

    app.add_middleware(guarded)

    @app.post("/score", operation_id="score", openapi_extra=schema.scoring(False, keyed))
    async def score(request: Request) -> Response:
        """Score one applicant."""
        access.check_key(request)
        results = Results(model, one_applicant(await body_of(request), model), scale)
        return reply({"result": only_answer(results, _explain(request))})

    @app.post("/batch", operation_id="batch", openapi_extra=schema.scoring(True, keyed))
    async def batch(request: Request) -> Response:
        """Score a list of applicants. One that cannot be scored has no PD, and a note."""
        access.check_key(request)
        body = await body_of(request)

        def work() -> Response:
            results = Results(model, many_applicants(body, model), scale)
            return reply({"results": answers(results, _explain(request))})

        return await run_in_threadpool(work)

    @app.get("/health", operation_id="health")
    async def health(request: Request) -> Response:
        """Say that the service is up, and with which model. Needs no key."""
        return reply({"status": "ok"})

    @app.get("/openapi.json", include_in_schema=False)
    async def openapi(request: Request) -> Response:
        access.check_key(request)
        parts = schema.components(model, scale or model.scale, keyed)
        return _json({**app.openapi(), "components": parts})

    for path, (name, kind) in _PAGE.items():
        app.get(path, include_in_schema=False)(_page_file(name, kind))

    @app.exception_handler(HTTPException)
    async def no_such_route(request: Request, error: HTTPException) -> Response:
        detail = f"{error.detail}: POST to /score or /batch, or GET /, /health or /openapi.json."
        answer = reply({"detail": detail, "fields": []}, error.status_code)
        answer.headers.update(error.headers or {})
        return answer

    return app


def _json(content: Json, status: int = 200) -> Response:
    return Response(
        json.dumps(content, separators=(",", ":")), status, _HEADERS, "application/json"
    )


def _page_file(name: str, kind: str) -> Route:
    content = (files(__package__) / "page" / name).read_bytes()

    async def page(request: Request) -> Response:
        return Response(content, 200, _HEADERS, kind)

    return page


def _explain(request: Request) -> bool:
    return request.query_params.get("explain", "").lower() in ("true", "1")


def _log_without_values(error: Exception) -> None:
    """An exception's own message may quote an applicant."""
    where = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("uvicorn.error").error("%s\n%s", type(error).__name__, where)
