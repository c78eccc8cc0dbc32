"""Models for tests: a scripted one, and a server on loopback for what happens on the wire."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from crossfoot.agent.llm.messages import Call, ModelFault, Reply
from crossfoot.agent.llm.model import Model


def tool_call(tool, /, **arguments):
    return Reply(calls=[Call(id=f"call_{tool}", name=tool, arguments=arguments)])


def verdict(word, reason="The rows show it.", rows=(), **fields):
    return {
        "reasons": [reason],
        "rows": list(rows),
        "verdict": word,
        "claims": [],
        "probability": {"suspicious": 0.8, "unclear": 0.5, "explained": 0.2}[word],
        "next_step": "Ask for the invoice.",
        "new_findings": [],
    } | fields


def claim(kind, rows=(), quote=""):
    return {"kind": kind, "rows": list(rows), "quote": quote}


USUAL = {
    "survey": "Nothing stands out.",
    "notes": {"notes": [], "findings": []},
    "sweep": {"picks": []},
    "investigate": "Nothing more to look up.",
    "conclude": verdict("unclear"),
    "summary": {"summary": "Start with the first finding."},
}


class ScriptedModel(Model):
    """Plays a list of replies for each purpose, then gives a bland one. Keeps its `requests`.

    A reply is a text, a dict to send as JSON, a `Reply`, an exception to raise, or a function of
    the request that returns one of those. A function in place of a list answers every time.
    """

    def __init__(self, name="scripted", **script):
        super().__init__(name, "localhost", self._play, backoff=0)
        self.script = {key: list(s) if isinstance(s, list) else s for key, s in script.items()}
        self.requests = []

    def asked(self, purpose):
        return [request for request in self.requests if request.purpose == purpose]

    def _play(self, request, stream):
        self.requests.append(request)
        reply = self.script.get(request.purpose) or USUAL.get(request.purpose)
        reply = reply.pop(0) if isinstance(reply, list) else reply
        reply = reply(request) if callable(reply) else reply
        if reply is None:
            raise ModelFault("reply", f"the script has no reply for {request.purpose}")
        if isinstance(reply, Exception):
            raise reply
        if not isinstance(reply, Reply):
            text = reply if isinstance(reply, str) else json.dumps(reply)
            reply = Reply(text=text, input_tokens=100, output_tokens=10)
        if stream:
            yield from (reply.text[at : at + 7] for at in range(0, len(reply.text), 7))
        yield reply


def usual_answer(request):
    """A bland, valid answer to any request of an audit."""
    shape = request.get("response_format", {}).get("json_schema", {}).get("name")
    purposes = {"Survey": "notes", "Picks": "sweep", "Conclusion": "conclude", "Summary": "summary"}
    answer = USUAL[purposes.get(shape, "investigate")]
    return {"content": answer if isinstance(answer, str) else json.dumps(answer)}


def completion(request, answer):
    calls = [
        {
            "index": index,
            "id": f"call_{index}",
            "type": "function",
            "function": {
                "name": call["name"],
                "arguments": call.get("raw") or json.dumps(call["arguments"]),
            },
        }
        | call.get("extras", {})
        for index, call in enumerate(answer.get("tool_calls", []))
    ]
    text = answer.get("content")
    message = {"role": "assistant", "content": text} | ({"tool_calls": calls} if calls else {})
    message |= answer.get("extras", {})
    end = {"index": 0, "finish_reason": answer.get("finish", "tool_calls" if calls else "stop")}
    usage = {"prompt_tokens": 100, "completion_tokens": 10} | answer.get("usage", {})
    head = {"id": "1", "created": 0, "model": request["model"]}
    if not request.get("stream"):
        body = head | {"choices": [end | {"message": message}], "usage": usage}
        return "application/json", json.dumps(body)
    pieces = [{"content": text[at : at + 5]} for at in range(0, len(text or ""), 5)]
    choices = [{"index": 0, "delta": delta} for delta in [message | {"content": ""}, *pieces]]
    chunks = [{"choices": [choice]} for choice in [*choices, end | {"delta": {}}]]
    events = [json.dumps(head | chunk) for chunk in [*chunks, {"choices": [], "usage": usage}]]
    return "text/event-stream", "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = json.loads(body) if body.startswith(b"{") else {"model": ""}
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        answer = self.server.answer(request) or usual_answer(request)
        kind, body = completion(request, answer)
        if "status" in answer:
            error = {"message": answer.get("error", "Failed"), "code": answer.get("code")}
            kind, body = "application/json", json.dumps({"error": error})
        self.send_response(answer.get("status", 200))
        for name, value in ({"Content-Type": kind} | answer.get("headers", {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.get("body", body).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def script():
    """`script.Model(conclude=[script.verdict("unclear")], chat=[script.call("rows", ids=[0])])`"""
    return SimpleNamespace(Model=ScriptedModel, call=tool_call, verdict=verdict, claim=claim)


@pytest.fixture
def model_server():
    """Start an OpenAI-compatible server, with `.url` and the `.requests` that it has had.

    Give a list of answers or a function of the request. An answer has `content` or `tool_calls`
    (each a `name` and `arguments`), and perhaps `extras`, `finish` and `usage`; or `status` and
    `error`; or a raw `body`.
    None, or the end of the list, gives a bland and valid one.
    """
    servers = []

    def start(answers=()):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        waiting = iter(() if callable(answers) else answers)
        server.answer = answers if callable(answers) else lambda _: next(waiting, None)
        server.handle_error = lambda *_: None  # a client that timed out has hung up
        server.requests, server.headers = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
