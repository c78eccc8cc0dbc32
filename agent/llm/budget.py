"""Limits on what a model may spend, and the count of what it has."""

import time
from dataclasses import dataclass
from threading import Event, Lock

from .messages import ModelFault, Reply, Request

FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Limits:
    """The times are long enough for a small model on a laptop's CPU."""

    case_requests: int = 12  # retries included
    case_tokens: int = 80_000
    case_seconds: float = 3_600
    run_requests: int = 2_000
    run_tokens: int = 3_000_000
    run_seconds: float = 6 * 3_600
    parallel: int = 3  # cases at a time

    def for_run(self) -> "Budget":
        return Budget("run", self.run_requests, self.run_tokens, self.run_seconds)

    def for_case(self, run: "Budget | None" = None) -> "Budget":
        return Budget("case", self.case_requests, self.case_tokens, self.case_seconds, run)


class Budget:
    """What a case spends is also spent by its run. Safe to share between threads."""

    def __init__(
        self, name: str, requests: int, tokens: int, seconds: float, run: "Budget | None" = None
    ):
        self.requests = self.input_tokens = self.output_tokens = 0  # as the server reports them
        self._name, self._most_requests, self._most_tokens = name, requests, tokens
        self._seconds, self._deadline = seconds, time.monotonic() + seconds
        self._tokens = self._failures = 0
        self._halt: ModelFault | None = None
        self._run: Budget = run or self
        self._levels: list[Budget] = [run, self] if run else [self]
        self._lock: Lock = run._lock if run else Lock()
        self._halted: Event = run._halted if run else Event()

    @property
    def requests_left(self) -> int:
        return self._most_requests - self.requests

    def start_request(self) -> None:
        with self._lock:
            self.wait(0)
            for level in self._levels:
                if level.requests >= level._most_requests:
                    raise level._spent(f"{level._most_requests:,} requests")
                if level._tokens >= level._most_tokens:
                    raise level._spent(f"{level._most_tokens:,} tokens")
            for level in self._levels:
                level.requests += 1

    def record(self, request: Request, reply: Reply) -> None:
        # The limit must hold on a server that reports no usage, too.
        guess = len(request.model_dump_json() + reply.model_dump_json()) // 4
        with self._lock:
            self._run._failures = 0
            for level in self._levels:
                level.input_tokens += reply.input_tokens
                level.output_tokens += reply.output_tokens
                level._tokens += (reply.input_tokens + reply.output_tokens) or guess

    def record_failure(self, fault: ModelFault) -> None:
        """Stop the whole run once it is clear that more requests would fail in the same way."""
        with self._lock:
            self._run._failures += fault.kind in ("quota", "busy", "timeout")
            hopeless = fault.kind in ("key", "address", "unreachable")
            if hopeless or self._run._failures >= FAILURES_IN_A_ROW:
                self.halt(fault)

    def halt(self, fault: ModelFault) -> None:
        self._run._halt = self._run._halt or fault
        self._halted.set()

    def wait(self, seconds: float) -> None:
        """Sleep, but raise as soon as the run is halted or the time is up."""
        first = min(self._levels, key=lambda level: level._deadline)
        self._halted.wait(min(seconds, first._deadline - time.monotonic()))
        if halt := self._run._halt:
            raise ModelFault(halt.kind, str(halt), detail=halt.detail)
        if time.monotonic() >= first._deadline:
            raise first._spent(f"{first._seconds:,g} seconds")

    def _spent(self, limit: str) -> ModelFault:
        return ModelFault("budget", f"the {self._name} reached its limit of {limit}")
