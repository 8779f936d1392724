"""Keeping other web sites, which the user's browser also runs, away from the review server."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost")
HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class OwnPageOnly:
    """Refuses a foreign Host, which is how DNS rebinding looks, and a foreign Origin, which is a forged request."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = JSONResponse({"error": "Only the review page itself may ask this."}, status_code=403)
        app = self._app if scope["type"] == "lifespan" or _is_own(scope) else refusal
        await app(scope, receive, send_with_headers)


def _is_own(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host, origin = headers.get("host", ""), headers.get("origin")
    # Any port will do, since an SSH tunnel changes it.
    name, _, port = host.partition(":")
    if name not in LOOPBACK_NAMES or (port and not port.isdigit()):
        return False
    return origin == f"http://{host}" or (origin is None and scope.get("method") in ("GET", "HEAD"))
