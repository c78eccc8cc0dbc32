"""Run entities' jobs on a Dask cluster, which gives a dead worker's job to another."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any, Generic, TypeVar

from ...findings import Audit
from ..settings import SettingsError
from .job import Job, run_job

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 60  # with no worker at all
Owner = TypeVar("Owner")


class ClusterError(OSError):
    """The cluster cannot be used. The message is one line with the cause."""


class Cluster(Generic[Owner]):
    """Holds few more jobs than there are workers, so that the group is never all in transit."""

    def __init__(self, address: str, progress: Callable[[str], None]) -> None:
        if not find_spec("distributed"):
            raise SettingsError('--cluster needs the extra `cluster`: pip install ".[cluster]"')
        from distributed import Client

        for name in ("distributed", "distributed.client"):  # its failures are reported here
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._progress = progress
        self._running: dict[Any, Owner] = {}
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(
                f"--cluster: no Dask scheduler answers at {address} ({error}); "
                "`dask scheduler` starts one"
            ) from None

    def submit(self, job: Job, owner: Owner) -> None:
        # Sent with the task and not scattered, so the scheduler has it when a worker is lost.
        with warnings.catch_warnings(action="ignore"):
            self._running[self._client.submit(run_job, job, pure=False)] = owner

    def results(self, *, all_of_them: bool) -> Iterator[tuple[Owner, Audit | str]]:
        """Those that end before there is room for another job, or else all."""
        last_worker = time.monotonic()
        while self._running:
            workers = self._workers()
            if not all_of_them and len(self._running) < 2 * max(workers, 1):
                return
            if workers:
                last_worker = time.monotonic()
            elif time.monotonic() - last_worker > PATIENCE_SECONDS:
                raise ClusterError(
                    f"--cluster: it has had no worker for {PATIENCE_SECONDS} seconds; start one "
                    "with `dask worker` and run again, to audit the entities that are left"
                )
            else:
                self._progress("Waiting for a worker")
            if (future := next((f for f in self._running if f.done()), None)) is None:
                time.sleep(0.1)
            elif (outcome := _outcome(future)) is not None:
                yield self._running.pop(future), outcome

    def close(self) -> None:
        self._client.close()

    def _workers(self) -> int:
        try:
            return len(self._client.nthreads())
        except Exception as error:  # Dask raises several kinds for a lost connection
            raise ClusterError(
                f"--cluster: the scheduler was lost ({type(error).__name__}); run again to audit "
                "the entities that are left"
            ) from None


def _outcome(future: Any) -> Audit | str | None:
    """None where the worker died with the result, which is then being worked out again."""
    from distributed.client import FutureCancelledError

    try:
        return future.result(timeout=PATIENCE_SECONDS)
    except TimeoutError:
        return None
    except (Exception, FutureCancelledError) as error:
        return f"{type(error).__name__}: {' '.join(str(error).split())}"
