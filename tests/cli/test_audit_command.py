import json
import os
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest


def test_audit_writes_three_outputs_and_says_that_no_model_was_used(
    crossfoot, paid_twice_file, saved
):
    result = crossfoot("audit", paid_twice_file)
    assert result.exit_code == 0
    assert {"findings.json", "report.html", "workpaper.xlsx"} <= {
        path.name for path in Path("crossfoot-report").iterdir()
    }
    first = saved()["findings"][0]
    assert {row["line"] for row in first["rows"]} == {2, 3}
    assert (first["exposure"], first["verdict"]) == ("8420.10", "not_reviewed")
    assert first["id"] in result.stdout
    assert "No model" in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80


@pytest.mark.parametrize("command", ["audit", "inspect", "chat"])
@pytest.mark.parametrize("content", [None, b"", b"%PDF-1.7\n\x00\x01\x02"])
def test_unreadable_file_gets_one_line_and_no_outputs(crossfoot, command, content):
    if content is not None:
        Path("bad.csv").write_bytes(content)
    result = crossfoot(command, "bad.csv")
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    assert "bad.csv" in line
    assert "traceback" not in line.lower()
    assert not Path("crossfoot-report").exists()


def test_one_bad_file_among_good_ones_makes_the_audit_incomplete(crossfoot, paid_twice_file, saved):
    Path("empty.csv").touch()
    assert crossfoot("audit", paid_twice_file, "empty.csv").exit_code == 3
    assert [source["file"] for source in saved()["sources"] if "error" in source] == ["empty.csv"]


@pytest.mark.parametrize(
    "flags",
    [
        ("--only", "nonsense"),
        ("--map", "amount"),
        ("--map", "colour=Amount"),
        ("--approval-limit", "lots"),
        ("--approval-limit", "-5"),
        ("--approval-limit", "5,00"),
        ("--trivial", "nan"),
        ("--period-end", "31/12/2025"),
        ("--date-order", "ymd"),
        ("--max-findings", "0"),
        ("--encoding", "klingon"),
        ("--base-url", "nowhere", "--model", "any"),
    ],
)
def test_wrong_usage_names_the_flag(crossfoot, paid_twice_file, flags):
    result = crossfoot("audit", paid_twice_file, *flags)
    assert result.exit_code == 2
    [line] = result.stderr.splitlines()
    assert flags[0] in line


def test_json_and_lint_formats_keep_standard_output_clean(crossfoot, paid_twice_file, saved):
    assert json.loads(crossfoot("audit", "book.csv", "--format", "json").stdout) == saved()
    lint = crossfoot("audit", "book.csv", "--format", "lint").stdout.splitlines()
    assert lint[0].startswith(("book.csv:2: ", "book.csv:3: "))
    assert all(line.startswith("book.csv:") for line in lint)


def test_fail_on_counts_findings_until_they_are_cleared(crossfoot, paid_twice_file, saved):
    flags = ("book.csv", "--only", "duplicates", "--fail-on", "medium")
    failed = crossfoot("audit", *flags)
    assert failed.exit_code == 4
    assert "--fail-on medium: 1 of the findings" in failed.stderr
    crossfoot("chat", "book.csv", typed=f"/clear {saved()['findings'][0]['id']} refunded\n")
    assert crossfoot("audit", *flags).exit_code == 0


def test_map_corrects_a_role(crossfoot, file_from):
    file_from("Date,Vendor,Amount,Other\n2025-01-15,Alder,10.00,7.50")
    source = json.loads(crossfoot("inspect", "book.csv", "--json", "--map", "amount=Other").stdout)
    assert (source["total"], source["columns"]["amount"]) == ("7.50", "Other")


def test_inspect_prints_a_json_line_for_a_file_that_it_cannot_read(crossfoot):
    result = crossfoot("inspect", "gone.csv", "--json")
    assert json.loads(result.stdout).keys() == {"file", "error"}


def test_sql_reads_but_does_not_write(crossfoot, paid_twice_file):
    query = "SELECT sum(amount) AS paid FROM lines WHERE vendor = 'Alder Printing'"
    [row] = json.loads(crossfoot("sql", "book.csv", "--query", query, "--json").stdout)
    assert Decimal(row["paid"]) == Decimal("16840.20")
    assert crossfoot("sql", "book.csv", "--query", "COPY lines TO 'out.csv'").exit_code == 1
    assert not Path("out.csv").exists()


def test_a_key_and_an_endpoint_alone_send_nothing(
    crossfoot, paid_twice_file, model_server, monkeypatch
):
    server = model_server()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-left-lying-about")
    crossfoot("audit", "book.csv")
    crossfoot("audit", "book.csv", "--model", "any", "--no-model")
    assert server.requests == []
    result = crossfoot("audit", "book.csv", "--model", "any", "--review", "1")
    assert server.requests
    assert "127.0.0.1" in result.stderr


def test_failed_model_still_leaves_a_report(crossfoot, paid_twice_file, model_server, saved):
    server = model_server(lambda _: {"status": 401})
    assert crossfoot("audit", "book.csv", "--model", "m", "--base-url", server.url).exit_code == 3
    assert saved()["findings"][0]["verdict"] == "not_reviewed"


def test_doctor_needs_a_model_and_reports_a_refused_key(crossfoot, model_server):
    assert "--model" in crossfoot("doctor").stderr
    server = model_server(lambda _: {"status": 401})
    result = crossfoot("doctor", "--model", "m", "--base-url", server.url)
    assert result.exit_code == 1
    assert "OPENAI_API_KEY" in result.stdout


def test_demo_audits_a_saved_book_and_keeps_an_edited_one(crossfoot, saved):
    edited = Path("crossfoot-demo/sample-payments.csv")
    edited.parent.mkdir()
    edited.write_text("mine")
    assert crossfoot("demo").exit_code == 0
    [source] = [each for each in saved("crossfoot-demo")["sources"] if each["table"] == "lines"]
    assert source["rows"] == len(Path(source["file"]).read_text().splitlines()) - 1
    assert edited.read_text() == "mine"


def test_help_imports_no_library():
    code = "import sys, crossfoot.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "click" in loaded.split()
    assert {"duckdb", "pydantic", "rich", "numpy"}.isdisjoint(loaded.split())


@pytest.mark.parametrize("out", ["book.csv", "book.csv/report", "locked/report"])
def test_unusable_out_is_refused_before_the_model_is_asked(
    crossfoot, paid_twice_file, model_server, monkeypatch, out
):
    Path("locked").mkdir()
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != "locked")  # even for root
    server = model_server()
    result = crossfoot("audit", "book.csv", "--out", out, "--model", "m", "--base-url", server.url)
    [line] = result.stderr.splitlines()
    assert (result.exit_code, server.requests) == (1, [])
    assert "--out" in line


def test_terminal_that_lacks_a_character_still_gets_tables_and_whole_json(file_from):
    book = file_from("Date,Vendor,Amount\n2025-01-15,台北印刷,10.00")
    command = [Path(sys.executable).with_name("crossfoot"), "sql", book]
    command += ["--query", "SELECT vendor FROM lines"]
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert b"????" in subprocess.check_output(command, env=western)
    printed = subprocess.check_output([*command, "--json"], env=western)
    assert json.loads(printed) == [{"vendor": "台北印刷"}]


@pytest.mark.parametrize("where", ["chat", "workbook"])
def test_notes_on_one_book_stay_out_of_the_report_on_another(
    crossfoot, paid_twice_file, file_from, saved, where
):
    def audit(file):
        return crossfoot("audit", file, "--only", "duplicates"), saved()

    _, first = audit("book.csv")
    if where == "chat":
        crossfoot("chat", "book.csv", typed=f"/confirm {first['findings'][0]['id']} the clerk\n")
    else:
        workbook = openpyxl.load_workbook("crossfoot-report/workpaper.xlsx")
        workbook["Findings"]["G2"], workbook["Findings"]["H2"] = "Confirmed", "the clerk"
        workbook.save("crossfoot-report/workpaper.xlsx")
    file_from("Date,Vendor,Amount\n2025-01-15,Cedar,10.00", "other.csv")
    result, other = audit("other.csv")
    assert "1 decision about another book" in result.stderr
    assert other["earlier_decisions"] == []

    lines = paid_twice_file.read_text().splitlines()
    file_from("\n".join(line for line in lines if "Alder" not in line), "corrected.csv")
    assert [old["note"] for old in audit("corrected.csv")[1]["earlier_decisions"]] == ["the clerk"]
    assert audit("book.csv")[1]["findings"][0]["decision"]["note"] == "the clerk"


def test_beancount_syntax_error_makes_the_audit_incomplete(crossfoot, file_from):
    ledger = """2025-01-01 open Assets:Bank
        2025-01-01 open Expenses:Food
        2025-01-02 * "Grocer"
          Expenses:Food 9.00 USD
          Assets:Bank
        """
    file_from(ledger, "good.beancount")
    file_from(ledger + "2025-01-03 * Grocer\n", "bad.beancount")
    assert crossfoot("audit", "good.beancount", "--fail-on", "high").exit_code == 0
    assert crossfoot("audit", "bad.beancount", "--fail-on", "high").exit_code == 3


def test_what_a_chat_saved_inside_the_audited_folder_is_not_read_as_data(
    crossfoot, paid_twice_file
):
    crossfoot("chat", ".", "--out", "review", typed="/sql FROM lines LIMIT 9\n/export\n")
    assert list(Path("review").glob("*.csv"))
    [source] = crossfoot("inspect", ".", "--json").stdout.splitlines()
    assert json.loads(source)["rows"] == 62


def test_terminated_run_leaves_no_copy_of_the_ledger(paid_twice_file, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    with subprocess.Popen(
        [sys.executable, "-u", "-m", "crossfoot.cli", "chat", paid_twice_file],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=paid_twice_file.parent,
        env=os.environ | {"TMPDIR": str(scratch)},
    ) as chat:
        chat.stdout.readline()
        assert list(scratch.iterdir())
        chat.terminate()
        assert chat.wait() == 143
    assert list(scratch.iterdir()) == []


def test_inspect_shows_the_grouping_and_the_clients_file_corrects_it(crossfoot, file_from):
    file_from("Date,Vendor,Amount\n2025-01-15,Alder Ltd,10.00\n2025-01-16,ALDER INC,20.00")
    assert "2 spellings" in crossfoot("inspect", "book.csv").stdout
    file_from('[parties]\n"ALDER INC" = "Alder of America"', "crossfoot.toml")
    assert "spellings" not in crossfoot("inspect", "book.csv").stdout


def test_json_spells_out_the_codes_that_a_terminal_would_obey(crossfoot, file_from):
    name = "Alder\x9b2J\u202e\x7fPrinting"
    book = file_from(f"Date,Vendor,Amount\n2025-03-03,{name},10.00")
    printed = crossfoot("sql", book, "--query", "SELECT vendor FROM lines", "--json").stdout
    assert printed.isascii() and "\x7f" not in printed
    assert json.loads(printed) == [{"vendor": name}]


def test_statements_with_opposite_signs_add_up_as_payments(crossfoot, file_from):
    bank = file_from("Date,Payee,Amount\n2025-03-03,Alder,-10.00\n2025-03-04,Birch,-20.00", "a.csv")
    card = file_from("Posted,Merchant,Amount\n2025-03-05,Cedar,5.00\n2025-03-06,Elm,6.00", "b.csv")
    assert "Total 41.00" in " ".join(crossfoot("audit", bank, card).output.split())
