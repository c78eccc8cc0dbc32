import os

from crossfoot.findings.atomic import replace_files


def test_a_killed_runs_draft_goes_and_a_live_one_stays(tmp_path):
    killed, live, users = (
        tmp_path / f".report.html.{middle}.part" for middle in ("0a1b2c3d", "4e5f6a7b", "my-notes")
    )
    for path in (killed, live, users):
        path.write_text("half")
    for path in (killed, users):
        os.utime(path, (1e9, 1e9))
    replace_files({tmp_path / "report.html": b"whole"})
    assert set(tmp_path.iterdir()) == {tmp_path / "report.html", live, users}
