import tomllib

import pytest
from model_fixtures import ScriptedModel

from crossfoot.agent.llm.budget import Limits
from crossfoot.agent.llm.conversation import Conversations
from crossfoot.agent.reading.roles import propose_roles
from crossfoot.ledger import ReadOptions, read
from crossfoot.report.wording.reading import proposals

UNCLEAR = """qa,qb,qc,qd
    2024-03-14,Alder Printing,12.40,74.40
    2024-03-15,Quay Lettings,3.10,18.60
    2024-03-19,Oak Supply,20.00,120.00"""
WITH_BALANCE = """qa,qb,qc,qd,qe
    2024-03-14,Alder Printing,Mary Pike,-74.40,925.60
    2024-03-15,Quay Lettings,John Reed,-18.60,907.00
    2024-03-19,Oak Supply,Anna Vale,-120.00,787.00
    2024-03-20,Elm Freight,Luke Ford,-7.25,779.75"""


@pytest.fixture
def settle(file_from):
    def settle(text, **columns):
        answer = {"columns": [{"role": role, "column": n} for role, n in columns.items()]}
        model, path = ScriptedModel(roles=[answer, answer]), file_from(text)
        with read([path]) as book:
            proposed, notes = propose_roles(book, Conversations(model, Limits()))
        with read([path], ReadOptions(proposed=proposed)) as book:
            return model, book.sources[0], proposals(proposed, book.sources) + notes

    return settle


def test_a_proposal_is_used_called_a_guess_and_can_be_kept(settle, book_from):
    _, source, lines = settle(UNCLEAR, amount=4)
    assert (source.total, source.basis["amount"]) == (213, "model")
    assert "nothing proves it" in source.warnings[0]
    kept = {role: [header] for role, header in tomllib.loads("\n".join(lines[1:]))["map"].items()}
    [again] = book_from(UNCLEAR, roles=kept).sources
    assert (again.total, again.warnings) == (213, [])


def test_a_proposal_that_the_values_do_not_fit_is_refused(settle):
    _, source, lines = settle(UNCLEAR, amount=2)
    assert source.columns["amount"] == "qc"
    assert lines == ["The values do not bear out the model's amount = qb."]


def test_what_arithmetic_proved_is_not_open(settle):
    model, source, _ = settle(WITH_BALANCE, amount=5, vendor=3)
    assert (source.columns["amount"], source.columns["vendor"]) == ("qd", "qc")
    assert "amount" not in model.requests[0].messages[-1]["content"].splitlines()[0]


def test_nothing_is_sent_about_a_settled_file(settle):
    model, _, lines = settle("Date,Vendor,Amount\n2024-03-14,Alder,10.00", amount=2)
    assert (model.requests, lines) == ([], [])


def test_a_failed_answer_leaves_the_reading_as_it_was(settle):
    _, source, lines = settle(UNCLEAR, amount=9)
    assert source.columns["amount"] == "qc"
    assert "proposed no columns" in lines[0]
