import os
import subprocess
import sys
import tempfile

from crossfoot.ledger import read

KILLED = """
import os, signal, sys
from crossfoot.ledger import read
book = read([sys.argv[1]])
os.kill(os.getpid(), signal.SIGKILL if os.name == "posix" else signal.SIGTERM)
"""


def test_the_next_run_removes_what_a_killed_one_left(paid_twice_file, tmp_path, monkeypatch):
    temporary = tmp_path / "temporary"
    (temporary / "crossfoot-workings").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    with read([paid_twice_file]) as live:
        command = [sys.executable, "-c", KILLED, str(paid_twice_file)]
        subprocess.run(command, env=os.environ | {"TMPDIR": str(temporary)}, check=False)
        assert len(list(temporary.iterdir())) == 3
        read([paid_twice_file]).close()
        assert set(temporary.iterdir()) == {temporary / "crossfoot-workings", live.store.folder}
