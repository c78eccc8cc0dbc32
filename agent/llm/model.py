"""A chat model, asked within a budget and retried when its server falters."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from threading import Event, Thread

from .budget import Budget, Limits
from .endpoint import Endpoint
from .messages import ModelFault, OnText, Reply, Request

TIMEOUT = 900  # a local server queues requests, and a CPU reads some 30 tokens a second
ATTEMPTS = {"quota": 5, "busy": 5, "unreachable": 4, "timeout": 2, "dialect": 8}
QUOTA_WAITS = (4, 16, 40, 80)  # times the back-off: 70 seconds in all, so that a minute passes
LONGEST_WAIT = 60
ROOM_TO_THINK = (0, 4_000, 16_000)  # tokens beyond those that the answer itself needs

# Yields pieces of text if asked to stream, and then the whole reply.
Send = Callable[[Request, bool], Iterator[str | Reply]]


@dataclass
class Model:
    name: str
    host: str
    send: Send = field(repr=False)
    address: str = ""  # with port and path, since one host can serve two models of one name
    timeout: float = TIMEOUT
    backoff: float = 0.5  # seconds before the first retry; doubles each time
    room_to_think: int = 0  # learnt from replies that reasoning used up
    quota_wait: float = 0  # seconds; learnt from how long the last quota took to lift

    def ask(
        self, request: Request, budget: Budget | None = None, on_text: OnText | None = None
    ) -> Reply:
        """Raises `ModelFault` and nothing else. With `on_text`, the answer streams to it."""
        budget = budget or Limits().for_case()
        reply = Reply()
        for room in [room for room in ROOM_TO_THINK if room >= self.room_to_think]:
            roomier = request.model_copy(update={"max_tokens": request.max_tokens + room})
            reply = self._persist(roomier, budget, on_text)
            if not (reply.cut_off and (reply.is_empty or reply.reasoning_tokens)):
                self.room_to_think = max(self.room_to_think, room)
                break
            if on_text and not reply.is_empty:  # it has been shown, so only the next can do better
                self.room_to_think = next((more for more in ROOM_TO_THINK if more > room), room)
                break
        return reply

    def _persist(self, request: Request, budget: Budget, on_text: OnText | None) -> Reply:
        faults: list[str] = []
        waited_for_quota = 0.0
        while True:
            budget.start_request()
            has_spoken = False
            try:
                for piece in self._pieces(request, budget, stream=on_text is not None):
                    if isinstance(piece, Reply):
                        budget.record(request, piece)
                        self.quota_wait = waited_for_quota or self.quota_wait
                        return piece
                    if on_text:
                        has_spoken = True
                        on_text(piece)
            except ModelFault as fault:
                if fault.kind == "room":
                    return Reply(cut_off=True)
                faults.append(fault.kind)
                tries = faults.count(fault.kind)
                if has_spoken or tries >= ATTEMPTS.get(fault.kind, 1):
                    budget.record_failure(fault)
                    raise
                wait = min(self._wait_after(fault, tries), LONGEST_WAIT)
                budget.wait(wait)
                waited_for_quota += wait if fault.kind == "quota" else 0

    def _wait_after(self, fault: ModelFault, tries: int) -> float:
        if fault.kind == "dialect":
            return 0
        if fault.kind == "quota" and not fault.wait:
            return max(self.backoff * QUOTA_WAITS[tries - 1], self.quota_wait)
        return max(fault.wait, self.backoff * 2 ** (tries - 1))

    def _pieces(self, request: Request, budget: Budget, stream: bool) -> Iterator[str | Reply]:
        """Listen from another thread, so that a stalled server can hold up nothing, even Ctrl-C."""
        heard: SimpleQueue[str | Reply | Exception] = SimpleQueue()
        abandoned = Event()
        pieces = self.send(request, stream)

        def listen() -> None:
            try:
                for piece in pieces:
                    if abandoned.is_set():
                        return
                    heard.put(piece)
            except Exception as error:
                heard.put(error)

        Thread(target=listen, daemon=True).start()
        deadline = time.monotonic() + self.timeout
        try:
            while time.monotonic() < deadline:
                try:
                    piece = heard.get(timeout=0.1)
                except Empty:
                    budget.wait(0)
                    continue
                if isinstance(piece, Exception):
                    raise piece
                yield piece
        finally:
            abandoned.set()
        raise ModelFault("timeout", f"{self.host} gave no reply in {self.timeout:g} seconds")


def connect(
    name: str, base_url: str | None = None, api_key: str | None = None, timeout: float | None = None
) -> Model:
    """Sends nothing yet. Raises `ModelFault` for an address that is not an HTTP URL."""
    endpoint = Endpoint(name, base_url, api_key, timeout or TIMEOUT)
    return Model(name, endpoint.host, endpoint.send, endpoint.address, timeout or TIMEOUT)
