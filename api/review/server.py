"""Serve a review on this machine's loopback address alone."""

import secrets
import socket
from contextlib import closing
from typing import Self

import uvicorn

from ...findings import Audit
from ..dialogue import Dialogue
from ..session import Session
from .guard import Guard
from .routes import review_app

LOOPBACK = "127.0.0.1"
SECONDS_TO_FINISH = 5


class ReviewServer:
    """Takes its port at once, so that a busy one is known before the audit is run."""

    def __init__(self, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise OSError(
                error.errno, f"port {port} cannot be used; choose another --port"
            ) from None
        # Or each reply on a kept connection waits 40 ms for the last to be acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._port: int = self._socket.getsockname()[1]
        self._token = secrets.token_urlsafe(24)
        self._server: uvicorn.Server | None = None

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self._port}/?token={self._token}"

    def serve(self, session: Session, written: Audit) -> None:
        """Until a signal or `stop`. `written` is what `session.finish` returned."""
        with closing(Dialogue(session)) as dialogue:
            config = uvicorn.Config(
                Guard(review_app(dialogue, written), self._port, self._token),
                log_config=None,
                log_level="error",
                access_log=False,  # it would hold the token
                proxy_headers=False,
                lifespan="off",
                ws="none",
                timeout_graceful_shutdown=SECONDS_TO_FINISH,
            )
            self._server = uvicorn.Server(config)
            self._server.run([self._socket])

    def stop(self) -> None:
        if self._server:
            self._server.should_exit = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()
