from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from crossfoot.agent.direct import Case, ask, investigate
from crossfoot.agent.toolbox.calls import Toolbox
from crossfoot.agent.toolbox.rendering import render_table
from crossfoot.agent.verify.evidence import Evidence
from crossfoot.findings import Table


def test_only_what_the_book_allows_is_offered(refunded):
    specs = {spec["function"]["name"]: spec["function"] for spec in Toolbox(refunded).specs}
    assert {"history", "rows", "sql", "outliers", "check"} <= set(specs) and len(specs) <= 10
    arguments = specs["check"]["parameters"]["properties"]
    assert set(arguments) == {"name", "vendor", "since", "until"}
    assert {"duplicates", "ecod"} <= set(arguments["name"]["enum"])
    assert "self_approval" not in arguments["name"]["enum"]


def test_a_check_runs_on_the_slice_that_is_named(paid_twice, script):
    evidence = Evidence()
    [call] = script.call("check", name="duplicates", vendor="birch", since=None).calls
    outcome = Toolbox(paid_twice).run(call, evidence)
    assert [hit.rows for hit in outcome.result.hits] == [(6, 5)]
    assert "273.90" in outcome.text and evidence.rows == {5, 6}


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("shell", {}, "no such tool"),
        ("check", {"name": "sql"}, "name must be one of"),
        ("history", {"since": "soon"}, "since:"),
        ("history", {"path": "book.csv"}, "path:"),
        ("sql", {"query": "DROP TABLE lines"}, "single SELECT"),
    ],
)
def test_a_wrong_call_is_answered_with_its_cause(refunded, script, tool, arguments, words):
    outcome = Toolbox(refunded).run(script.call(tool, **arguments).calls[0], Evidence())
    assert outcome.result is None and words in outcome.text


def test_cases_can_use_the_tools_at_the_same_time(refunded, script):
    toolbox = Toolbox(refunded)
    [call] = script.call("history", row=3).calls
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda _: toolbox.run(call, Evidence()), range(24)))
    assert len({outcome.text for outcome in outcomes}) == 1 and outcomes[0].result


def test_rows_that_did_not_fit_are_not_evidence(refunded, script):
    evidence = Evidence()
    [call] = script.call("rows", ids=list(range(9))).calls
    outcome = Toolbox(refunded).run(call, evidence, room=250)
    assert (
        len(outcome.result.table.rows) == 9
        and f"({9 - len(evidence.rows)} more rows" in outcome.text
    )
    assert 0 in evidence.rows and 8 not in evidence.rows and evidence.unsupported("458.65")


@pytest.mark.parametrize(
    ("word", "chance"), [("suspicious", 0.8), ("unclear", 0.5), ("explained", 0.2)]
)
def test_any_rows_can_be_judged_with_no_tools(refunded, script, word, chance):
    claims = [script.claim("quotation", quote="Tyres")]
    model = script.Model(conclude=[script.verdict(word, "These score 0.37.", [8], claims=claims)])
    judgement = investigate(model, refunded, Case([8], background="Score 0.37"), tools=())
    assert (judgement.verdict, judgement.probability) == (word, pytest.approx(chance))
    assert (judgement.requests, judgement.tokens) == (1, 110)


def test_a_case_claims_nothing_of_the_rows_that_it_does_not_show(book_from, script):
    rows = [f"2025-03-{13 + n},Alder,{99 if n < 12 else 95}.00" for n in range(14)]
    model = script.Model()
    investigate(model, book_from("\n".join(["date,vendor,amount", *rows])), Case([*range(14)]), ())
    shown = model.requests[0].messages[1]["content"]
    assert "14 in all, for 95.00 to 99.00:\nIn each row below:" in shown and "(2 more rows" in shown


def test_columns_that_did_not_fit_are_counted():
    names = [f"column_{n}" for n in range(40)]
    for rows in (1, 3):
        cells = [[row, *(f"value {row} {n}" for n in range(40))] for row in range(rows)]
        text, _ = render_table(Table(columns=["row_id", *names], rows=cells), 400)
        assert f"{40 - text.count('column_')} more columns not shown" in text


def test_a_tool_that_was_not_offered_cannot_be_called(refunded, script):
    model = script.Model(investigate=[script.call("history", row=8), script.call("duplicates")])
    assert investigate(model, refunded, Case([8]), tools=["rows"]).steps == []
    assert [tool["function"]["name"] for tool in model.requests[0].tools] == ["rows"]


def test_one_structured_call_gives_a_value_or_a_fault(script):
    class Odd(BaseModel):
        rows: list[int]

    model = script.Model(question=[{"rows": [2]}, "No.", "No."])
    assert ask(model, "Name the odd rows.", "1, 1, 9", Odd).value == Odd(rows=[2])
    failed = ask(model, "Name the odd rows.", "1, 1, 9", Odd)
    assert (failed.value, failed.requests) == (None, 2) and "malformed" in str(failed.fault)
