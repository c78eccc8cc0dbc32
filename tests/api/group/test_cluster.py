import socket
import subprocess
import sys
import time

import pytest

import crossfoot.api as api
from crossfoot.api.group import cluster

distributed = pytest.importorskip("distributed")


@pytest.fixture
def dask(tmp_path):
    """Starts real processes, as `dask scheduler` and `dask worker` do, on this machine only."""
    started = []

    def start(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local]
        started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_killed_worker_loses_nothing(group_file, tmp_path, dask, monkeypatch):
    options = {"each": "Company", "only": ["duplicates", "paid_by_two_entities"]}
    file = ["--scheduler-file", str(tmp_path / "scheduler.json")]
    dask("scheduler", "--port", "0", *file)
    with distributed.Client(scheduler_file=file[1], timeout=60, set_as_default=False) as client:
        address = client.scheduler.address
        with monkeypatch.context() as patch, pytest.raises(OSError, match="has had no worker"):
            patch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
            api.audit(group_file, cluster=address, **options)
        workers = [dask("worker", address, "--no-nanny", "--nthreads", "1") for _ in range(2)]
        client.wait_for_workers(2, timeout=60)

        def kill_one_at_work(step):
            if step == "East/West: Sent to the cluster":
                while not all(client.processing().values()) and time.monotonic() < deadline:
                    time.sleep(0.01)
                workers[0].kill()

        deadline, out = time.monotonic() + 20, tmp_path / "out"
        shared = api.audit(
            group_file, cluster=address, out=out, progress=kill_one_at_work, **options
        )
    assert workers[0].wait(5) != 0
    assert not shared.problems
    assert len(shared.findings) == 5
    assert shared.findings == api.audit(group_file, **options).findings
    assert len(list(out.glob("*/findings.json"))) == 4


def test_no_scheduler_is_a_plain_error(group_file, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unserved.getsockname()[1]}"
        with api.Session(group_file, api.Settings(each="Company", cluster=address)) as session:
            assert f"workers of the Dask cluster at {address}" in session.disclosure
            with pytest.raises(OSError, match="no Dask scheduler answers"):
                session.finish()
