"""The review page and the MCP server, as their clients find them."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from ..harness import EvalError
from .commands import Bench, Line
from .process import CROSSFOOT, start

Timings = Iterator[tuple[str, float]]
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}
CALLS = {
    "sql": {"query": "SELECT party, sum(spend) FROM lines GROUP BY 1 ORDER BY 2 DESC LIMIT 5"},
    "history": {"row": 5},
    "findings": {},
}


def review_and_mcp(bench: Bench) -> Iterator[Line]:
    sizes = (30_000, bench.rows)
    yield ["step", *(f"seconds, {size:,} rows" for size in sizes)]
    for server in (_review, _mcp):
        small, large = (dict(server(bench, bench.payments(size))) for size in sizes)
        for step in small:
            yield [step, small[step], large[step]]


def _review(bench: Bench, path: Path) -> Timings:
    began, folder = time.perf_counter(), bench.fresh()
    command = [*CROSSFOOT, "review", str(path), "--no-browser"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with start(command, folder, bench.fresh(), **streams) as server:
        try:
            address = urlsplit(server.stdout.readline().split()[-1])
            findings = json.loads((folder / "crossfoot-report/findings.json").read_bytes())
            first = findings["findings"][0]["id"]
            decision = json.dumps({"ids": [first], "status": "cleared"})
            with closing(HTTPConnection(address.netloc)) as browser:
                for step, route, body in (
                    ("review: audit and start", "/news", None),
                    ("the page", "/", None),
                    ("a finding", f"/finding/{first}", None),
                    ("a party's history", f"/party/{first}", None),
                    ("a decision", "/decide", decision),
                ):
                    browser.request("POST" if body else "GET", f"{route}?{address.query}", body)
                    reply = browser.getresponse()
                    if not reply.read() or reply.status != 200:
                        raise EvalError(f"crossfoot review answered {route} with {reply.status}")
                    yield step, (now := time.perf_counter()) - began
                    began = now
        finally:
            server.terminate()


def _mcp(bench: Bench, path: Path) -> Timings:
    began, pipe = time.perf_counter(), subprocess.PIPE
    streams = {"stdin": pipe, "stdout": pipe, "stderr": subprocess.DEVNULL, "text": True}
    with start([*CROSSFOOT, "mcp", str(path)], bench.fresh(), bench.fresh(), **streams) as server:

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        steps = {"mcp: start": ("initialize", HELLO)} | {
            f"`{name}`": ("tools/call", {"name": name, "arguments": arguments})
            for name, arguments in CALLS.items()
        }
        for step, (method, parameters) in steps.items():
            send(id=step, method=method, params=parameters)
            reply = json.loads(server.stdout.readline())
            if "error" in reply or reply["result"].get("isError"):
                raise EvalError(f"crossfoot mcp answered {step} with {reply}")
            if method == "initialize":
                send(method="notifications/initialized")
            yield step, (now := time.perf_counter()) - began
            began = now
