"""The review server's routes, and its socket, which is for this machine alone."""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import av
import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route

from castlink.errors import CastlinkError
from castlink.server.desk import Desk, OutdatedError
from castlink.server.edits import EditRequest
from castlink.server.guard import OwnPageOnly
from castlink.server.proxy import ProxyKind
from castlink.web.page import render

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
SECONDS_TO_STOP = 2  # a browser holds a paused video's connection open for ever


class ProxyRequest(msgspec.Struct):
    kind: ProxyKind


def listen(port: int) -> socket.socket:
    """A socket on the loopback interface. Port 0 takes any that is free."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise CastlinkError(f"port {port} is in use or not allowed; leave --port out to take a free one") from error


def create_server(desk: Desk) -> uvicorn.Server:
    config = uvicorn.Config(
        _create_app(desk),
        log_level="critical",
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=SECONDS_TO_STOP,
    )
    return uvicorn.Server(config)


def _create_app(desk: Desk) -> Starlette:
    def page(request: Request) -> Response:
        return HTMLResponse(render(desk.view()))

    def view(request: Request) -> Response:
        return _json({} if request.query_params.get("unless") == desk.revision() else {"view": desk.view()})

    def file(request: Request) -> Response:
        path = desk.file(request.path_params["key"])
        return FileResponse(path) if path else Response(status_code=404)

    async def edit(request: Request) -> Response:
        answer = await run_in_threadpool(desk.correct, msgspec.json.decode(await request.body(), type=EditRequest))
        return _json(answer)

    async def proxy(request: Request) -> Response:
        kind = msgspec.json.decode(await request.body(), type=ProxyRequest).kind
        return _json(await run_in_threadpool(desk.proxy, kind))

    def outdated(request: Request, error: Exception) -> Response:
        return _json({"error": str(error), "view": desk.view()}, status_code=409)

    def refused(request: Request, error: Exception) -> Response:
        return _json({"error": str(error)}, status_code=400)

    def failed(request: Request, error: Exception) -> Response:
        log.error("%s failed", request.url.path, exc_info=error)
        return _json({"error": "castlink met a fault of its own; its terminal has the details."}, status_code=500)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            desk.close()

    mendable = (CastlinkError, msgspec.DecodeError, OSError, av.FFmpegError)
    return Starlette(
        routes=[
            Route("/", page),
            Route("/index.html", page),
            Route("/view", view),
            Route("/files/{key}/{name}", file),
            Route("/edit", edit, methods=["POST"]),
            Route("/proxy", proxy, methods=["POST"]),
        ],
        middleware=[Middleware(OwnPageOnly)],
        exception_handlers={Exception: failed, OutdatedError: outdated, **dict.fromkeys(mendable, refused)},
        lifespan=lifespan,
    )


def _json(content: object, status_code: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status_code, media_type="application/json")
