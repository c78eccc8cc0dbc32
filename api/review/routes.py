"""The addresses that the page uses."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from ...agent.llm.messages import ModelFault
from ...findings import Audit
from ...report.wording.text import label
from ...tools import ToolError
from ..dialogue import Dialogue
from . import forms
from .acts import Acts, Done
from .questions import ask
from .views import Views

AnyForm = TypeVar("AnyForm", bound=BaseModel)
CSV = {"content-type": "text/csv; charset=utf-8", "content-disposition": "attachment"}


def review_app(dialogue: Dialogue, written: Audit) -> Starlette:
    session = dialogue.session
    views, acts = Views(session, written), Acts(session)
    views.news()  # so that the first click does not wait for the new workbook to be read
    deciding, asking = session.decisions.store.lock, Lock()  # a slow model holds up no click

    def page(path: str, answer: Callable[[Request], Response]) -> Route:
        def endpoint(request: Request) -> Response:
            with deciding:
                return answer(request)

        return Route(path, endpoint)

    def act(path: str, form: type[AnyForm], do: Callable[[AnyForm], Done]) -> Route:
        def answer(sent: AnyForm) -> Response:
            with deciding:
                return JSONResponse(do(sent)._asdict() | views.news())

        return _post(path, form, answer)

    def question(sent: forms.Ask) -> Response:
        with asking:
            return HTMLResponse(ask(dialogue, sent))

    routes = [
        page("/", lambda _: HTMLResponse(views.page())),
        page("/news", lambda _: JSONResponse(views.news())),
        page("/finding/{id}", lambda r: HTMLResponse(views.finding(r.path_params["id"]))),
        page("/party/{id}", lambda r: HTMLResponse(views.party(r.path_params["id"], _page(r)))),
        page("/part/{name}", lambda r: HTMLResponse(views.part(r.path_params["name"]))),
        page("/overpayments.csv", lambda _: Response(views.export(), 200, CSV)),
        page("/report.html", lambda _: HTMLResponse(views.report())),
        act("/write", forms.Form, acts.write),
        act("/decide", forms.Decide, acts.decide),
        act("/undo", forms.Form, acts.undo),
        act("/exception", forms.Except, acts.add_exception),
        act("/withdraw", forms.Withdraw, acts.withdraw),
        act("/sign-off", forms.Sign, acts.sign_off),
        act("/reviewer", forms.Name, acts.name),
        _post("/ask", forms.Ask, question),
    ]
    failures: Any = dict.fromkeys((ValidationError, ToolError, ModelFault, OSError), _failure)
    return Starlette(routes=routes, exception_handlers=failures)


def _post(path: str, form: type[AnyForm], answer: Callable[[AnyForm], Response]) -> Route:
    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(answer, form.model_validate_json(await request.body()))

    return Route(path, endpoint, methods=["POST"])


def _page(request: Request) -> int:
    page = request.query_params.get("page", "")
    return int(page) if page.isdecimal() and len(page) < 9 else 0


def _failure(_: Request, error: Exception) -> Response:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        field = label(str(first["loc"][0])) if first["loc"] else "The request"
        return PlainTextResponse(f"{field}: {first['msg'].removeprefix('Value error, ')}", 400)
    if isinstance(error, OSError):
        cause = f"{error.filename}: {error.strerror}" if error.strerror else str(error)
        return PlainTextResponse(cause, 500)
    return PlainTextResponse(str(error), 502 if isinstance(error, ModelFault) else 404)
