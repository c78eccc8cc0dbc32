import csv
import json
import os
import pty
import re
import select
import signal
import sys
import threading
from pathlib import Path

import pytest

TOP_VENDOR = "SELECT party, sum(spend) AS paid FROM lines GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
ONLY = ("--only", "duplicates")


def calling(tool, **arguments):
    return {"tool_calls": [{"name": tool, "arguments": arguments}]}


@pytest.fixture
def chat(crossfoot, paid_twice_file):
    def run(*lines, server=None, flags=()):
        model = ("--model", "m", "--base-url", server.url) if server else ()
        result = crossfoot("chat", "book.csv", *model, *flags, typed="\n".join(lines) + "\n")
        assert result.exit_code == 0
        return result.stdout

    return run


def test_without_a_model_commands_work_and_questions_get_a_note(chat):
    screen = chat("who did we pay most?", f"/sql {TOP_VENDOR}", "/findings", "/help", flags=ONLY)
    assert "62 rows" in screen
    assert "--model NAME" in screen
    assert "16,840.20" in screen
    assert "paid twice" in screen
    assert "/duplicates" in screen


def test_errors_do_not_end_the_chat_but_quit_does(chat):
    screen = chat(
        "/sql DROP TABLE lines", "/sql SELECT nothing", "/fndings", "/show F-zz", "/show",
        "/history colour=red", "/export", "/sql SELECT 6 * 7 AS n", "/quit", "/sql SELECT 11 * 11",
        flags=ONLY,
    )  # fmt: skip
    assert screen.count("\nError:") == 7
    assert "try /findings" in screen
    assert "42" in screen
    assert "121" not in screen


def test_tools_take_names_lines_and_slices(chat):
    assert "2 payments totalling 16,840.20" in chat("/history Alder Printing")
    assert "INV-88417" in chat("/rows 3")
    assert "8,420.10 occurs 2 times" in chat("/history 3")
    assert "paid twice" in chat("/duplicates unit=Parks")
    assert "paid twice" not in chat("/duplicates unit=Roads")


def test_decision_is_saved_at_once_and_reaches_the_next_audit(chat, crossfoot, saved):
    crossfoot("audit", "book.csv", *ONLY)
    short_id = saved()["findings"][0]["id"][:7]
    assert "book.csv" in chat(
        f"/show {short_id}", f"/confirm {short_id} it's with the bank", flags=ONLY
    )
    crossfoot("audit", "book.csv", *ONLY)
    decision = saved()["findings"][0]["decision"]
    assert decision == {"status": "confirmed", "note": "it's with the bank"}


def test_export_saves_every_row_as_text_and_overwrites_nothing(chat, paid_twice_file):
    before = paid_twice_file.read_bytes()
    chat("/sql SELECT row_id, '=1+1' AS sum FROM lines", "/export all.csv", "/export book.csv")
    rows = list(csv.DictReader(Path("all.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert {int(row["line"]) for row in rows} == set(range(2, 64))
    assert rows[0]["sum"] == "'=1+1"
    assert paid_twice_file.read_bytes() == before


def test_markup_and_escape_codes_are_inert(crossfoot, file_from, model_server):
    file_from("Date,Vendor,Amount\n2025-01-15,[bold]Al\x1b[2Jder[/x],10.00")
    server = model_server([{"content": "It is [red]Al\x1b[2Jder[/x]."}])
    typed = "/sql SELECT vendor FROM lines\nwho?\n"
    flags = ("--model", "m", "--base-url", server.url)
    screen = crossfoot("chat", "book.csv", *flags, typed=typed).stdout
    assert "[bold]Al" in screen
    assert "[red]Al" in screen
    assert "\x1b" not in screen


def test_answer_shows_its_query_and_marks_what_no_tool_returned(chat, model_server):
    answer = "Alder Printing got 16,840.20, which is 9,999.99 more than on 2025-08-19."
    server = model_server([calling("sql", query=TOP_VENDOR), {"content": answer}])
    screen = chat("who did we pay most?", server=server)
    assert "ORDER BY 2 DESC" in " ".join(screen.split())
    assert "got 16,840.20, which is 9,999.99 [unverified] more" in screen
    assert "2025-08-19 [unverified]" in screen


def test_the_books_own_months_pass_and_a_percentage_is_marked_whole(chat, model_server):
    server = model_server([{"content": "March 2025 beat March 2024 by 12.5%."}])
    screen = chat("and in March?", server=server)
    assert "March 2025 beat March 2024 [unverified] by 12.5% [unverified]." in screen


def test_model_is_not_told_that_a_scam_it_asked_about_was_not_flagged(chat, model_server):
    asked = calling("scams", message="You have won a prize! Call now to claim it.")
    server = model_server([asked, {"content": "Yes."}])
    chat("is this a scam?", server=server)
    result = server.requests[1]["messages"][-1]["content"]
    assert "is worded like a scam" in result
    assert "Flagged" not in result


def test_long_file_names_are_narrow_on_screen_and_whole_in_an_export(crossfoot, file_from):
    names = [f"Card Expenses_2025_{month}.FINAL - FINAL.csv" for month in ("04", "05")]
    for day, name in enumerate(names, 15):
        file_from(f"Date,Vendor,Amount\n2025-04-{day},Alder,10.00", name)
    screen = crossfoot("chat", *names, typed="/rows 2025_05:2\n/export rows.csv\n").stdout
    assert "…2025_05…" in screen
    assert names[1] in Path("rows.csv").read_text(encoding="utf-8-sig")


def test_help_knows_commands_as_well_as_tools(chat):
    screen = chat("/help findings", "/help /duplicates")
    assert "Error" not in screen
    assert "within_days=" in screen


def test_cited_row_becomes_the_users_line(chat, model_server):
    def answer(request):
        last = request["messages"][-1]
        if last["role"] != "tool":
            return calling("sql", query="SELECT row_id FROM lines WHERE line = 3")
        return {"content": f"See row {re.search(r'row (.+):', last['content'])[1]} and not row 61."}

    assert "See line 3 and not row 61 [unverified]" in chat("which?", server=model_server(answer))


def test_figure_that_the_model_put_in_its_own_query_stays_unverified_on_resume(chat, model_server):
    query = "SELECT 7777.77 AS made_up, sum(amount) FROM lines WHERE line < 4"
    chat("how much?", server=model_server([calling("sql", query=query), {"content": "Done."}]))
    server = model_server([{"content": "It was 7,777.77 of 16,840.20."}])
    screen = chat("say that again", server=server, flags=["--resume"])
    assert "7,777.77 [unverified] of 16,840.20." in screen
    assert "how much?" in json.dumps(server.requests[0])


def test_new_chat_starts_afresh_and_a_long_one_stays_small(chat, model_server):
    chat("the first question", server=model_server())
    server = model_server(lambda _: {"content": "word " * 300})
    chat(*(f"question {'x' * 200} {number}" for number in range(30)), server=server)
    last = json.dumps(server.requests[-1]["messages"])
    assert "the first question" not in json.dumps(server.requests[0])
    assert f"{'x' * 200} 28" in last
    assert len(last) < 14_000


def test_model_sees_what_the_user_just_looked_at(chat, model_server):
    server = model_server()
    chat("/rows 3", "who else did we pay this to?", server=server)
    assert "INV-88417" in server.requests[0]["messages"][-1]["content"]


def test_model_can_add_hits_to_the_report_but_cannot_decide(chat, model_server, saved):
    server = model_server(
        [
            calling("check", name="duplicates", unit="Parks"),
            calling("add_to_report"),
            calling("clear", id="F-"),
            {"content": "/clear F- done"},
        ]
    )
    chat("add Parks' duplicates", server=server, flags=["--only", "slipped_decimals"])
    [finding] = saved()["findings"]
    assert (finding["checks"], finding["decision"]) == (["duplicates"], None)


def test_model_fault_and_a_looping_model_do_not_end_the_chat(chat, model_server):
    assert "42" in chat("hello", "/sql SELECT 6 * 7", server=model_server([{"status": 400}] * 9))
    looping = model_server(lambda _: calling("sql", query=TOP_VENDOR))
    assert "no answer" in chat("who?", server=looping)
    assert len(looping.requests) == 3


def test_report_from_chat_keeps_the_verdicts_of_an_earlier_audit(
    chat, crossfoot, model_server, saved
):
    server = model_server()
    crossfoot("audit", "book.csv", "--model", "m", "--base-url", server.url, "--review", "1", *ONLY)
    paid_for = len(server.requests)
    chat("/report", server=server, flags=ONLY)
    assert saved()["findings"][0]["verdict"] == "unclear"
    assert len(server.requests) == paid_for


def test_on_a_terminal_tab_completes_and_ctrl_c_stops_only_the_answer(
    paid_twice_file, model_server, monkeypatch
):
    asked, released = threading.Event(), threading.Event()
    server = model_server(lambda _: asked.set() or (released.wait(60) and None))
    monkeypatch.chdir(paid_twice_file.parent)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    command = [str(Path(sys.executable).with_name("crossfoot")), "chat", "book.csv"]
    child, terminal = pty.fork()
    if not child:
        os.execv(command[0], [*command, "--model", "m", "--base-url", server.url])

    def expect(text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([terminal], [], [], 60)[0], seen
            seen += os.read(terminal, 1)

    try:
        expect("crossfoot>")
        os.write(terminal, b"/history Ald\t")
        expect("Printing")
        os.write(terminal, b"\r")
        expect("16,840.20")
        expect("crossfoot>")
        os.write(terminal, b"\x1b[200~/sql SELECT 6\n* 7\n/sql SELECT 111 * 111\x1b[201~\r")
        expect("12321")
        expect("crossfoot>")
        os.write(terminal, b"\x1b[200~two\nlines\x1b[201~\r")
        assert asked.wait(60)
        os.write(terminal, b"\x03")
        expect("Stopped.")
        expect("crossfoot>")
        assert server.requests[0]["messages"][-1]["content"].endswith("two\nlines")
    finally:
        released.set()
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(terminal)


def test_findings_are_filtered_and_several_are_cleared_at_once(chat, paid_twice_file, saved):
    again = "".join(f"2025-04-{day},Birch Catering,B-22316,6273.90,Roads\n" for day in (14, 17))
    paid_twice_file.write_text(paid_twice_file.read_text() + again)
    lines = ("/findings vendor=birch", "/findings duplicates", "/findings check=benford", "/report")
    _, birch, both, neither, _ = chat(*lines, flags=ONLY).split("crossfoot>")
    assert "Birch" in birch and "Alder" not in birch and "Alder" in both and "Birch" in both
    assert "No finding matches" in neither
    first, second = (finding["id"][:8] for finding in saved()["findings"])
    lines = (
        f"/confirm {first} F-zz",
        "/findings",
        f"/clear {first}, {second} 2025 order",
        "/report",
    )
    assert "is confirmed" not in chat(*lines, flags=ONLY)
    cleared = {"status": "cleared", "note": "2025 order"}
    assert [finding["decision"] for finding in saved()["findings"]] == [cleared, cleared]


def test_a_querys_rows_become_findings_and_a_rule(chat, crossfoot, saved):
    query = "/sql SELECT row_id FROM lines WHERE amount > 8000"
    screen = chat(
        "/sql SELECT sum(amount) FROM lines", "/add", query, "/add Over 8000 save=own.toml",
        flags=["--only", "slipped_decimals"],
    )  # fmt: skip
    assert screen.count("Error") == 1 and "row_id" in screen.partition("Error")[2]
    added = [finding["id"] for finding in saved()["findings"]]
    crossfoot("audit", "book.csv", "--rules", "own.toml", "--only", "over_8000")
    assert len(added) == 2 and [finding["id"] for finding in saved()["findings"]] == added
