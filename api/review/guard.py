"""Answer only the reviewer's own page, and let it run nothing but its own scripts."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...report.page.live_page import script_sources


class Guard:
    """The token is never a cookie, which a browser would send to every port of this machine."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token
        ending = "" if port == 80 else f":{port}"
        self._hosts = {f"127.0.0.1{ending}", f"localhost{ending}"}
        self._headers = {
            "content-security-policy": f"default-src 'none'; script-src {script_sources()}; "
            "style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; "
            "form-action 'none'; frame-ancestors 'none'",
            "cache-control": "no-store",
            "cross-origin-resource-policy": "same-origin",
            "referrer-policy": "same-origin",
            "x-content-type-options": "nosniff",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        refusal = self._refusal(Request(scope))
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> str:
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:  # another site's name, pointed at this machine
            return "crossfoot review answers only at the address that it printed."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "crossfoot review answers only its own page."
        given = request.query_params.get("token", "")
        if not compare_digest(given.encode(), self._token.encode()):
            return "Open the whole address that crossfoot review printed, with its token."
        return ""
