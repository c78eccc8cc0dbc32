import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from crossfoot.cli.main import main


@pytest.fixture
def crossfoot(tmp_path, monkeypatch):
    """Run the command in an empty folder, at 80 columns."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(*arguments, typed=None):
        return CliRunner().invoke(main, list(map(str, arguments)), typed, catch_exceptions=False)

    return run


@pytest.fixture
def saved():
    return lambda folder="crossfoot-report": json.loads(Path(folder, "findings.json").read_text())
