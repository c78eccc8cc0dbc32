"""The manual's examples run, and its generated pages are current."""

import re
import runpy
import shlex
import types
from pathlib import Path

import pytest
from click.testing import CliRunner

from crossfoot.api import load_settings
from crossfoot.cli.main import main
from crossfoot.evals.books.company import write_company
from crossfoot.tools import contract

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture
def payments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_company(Path("payments.csv"))


def test_reference_pages_are_current():
    for name, page in runpy.run_path(str(ROOT / "docs/generate_reference.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text() == page(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_exist(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()
    shell = "".join(examples(page, "sh")).replace("\\\n", " ")
    for line in re.findall(r"^crossfoot (.*)", shell, re.MULTILINE):
        name, *words = shlex.split(line, comments=True)
        flags = {flag for option in main.commands[name].params for flag in option.opts}
        assert {word for word in words if word.startswith("--")} <= flags


def test_readme_audit_runs(payments):
    [first, *_] = re.findall(r"^crossfoot (audit .*)", (ROOT / "README.md").read_text(), re.M)
    assert CliRunner().invoke(main, shlex.split(first, comments=True)).exit_code == 0
    assert Path("crossfoot-report/report.html").exists()


def test_python_examples_run(payments):
    names = {}
    exec("\n".join(examples("docs/python.md", "python")), names)
    assert names["rows"]["Amount"].nunique() == 1
    assert len(names["table"]) > 10


def test_chat_examples_run(payments):
    [typed] = examples("docs/chat.md", "chat")
    screen = CliRunner().invoke(main, ["chat", "payments.csv"], typed).stdout
    assert "Error" not in screen
    assert "Saved 5 rows" in screen


def test_settings_example_is_accepted(payments):
    Path("crossfoot.toml").write_text(*examples("docs/settings.md", "toml"))
    assert load_settings().approval_limit == [5000, 25000]
    assert CliRunner().invoke(main, ["inspect", "payments.csv"]).exit_code == 0


def test_example_check_finds_its_case(book_from, lines_of, monkeypatch):
    monkeypatch.setattr(contract, "DECLARED", {})
    module = types.ModuleType("example")
    module.__package__ = "crossfoot.tools.checks.payments"
    exec(*examples("docs/adding-a-check.md", "python"), vars(module))
    days = [2, *(day for day in range(3, 29) if day % 7 != 2)]  # 2 February 2025 was a Sunday
    book = book_from("date,vendor,amount\n" + "\n".join(f"2025-02-{d:02},Alder,9" for d in days))
    [hit] = module.sunday_payments.run(book).hits
    assert lines_of(book, hit) == [2]
