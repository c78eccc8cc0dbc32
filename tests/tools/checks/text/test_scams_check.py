import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossfoot.findings import Criteria
from crossfoot.tools import ToolError, find_tool, run_check
from crossfoot.tools.checks.text.scam_messages import scores as scam_scores
from crossfoot.tools.checks.text.scam_messages.model import ScamModel
from crossfoot.tools.checks.text.scam_messages.training import train_scams

scams = find_tool("scams")
SHIPPED = ScamModel.load()
SCAM = "Your account is suspended. Verify at https://bank.example.com/x or call +44 7700 900123 now"
BANGLA_SCAM = "অভিনন্দন! আপনি লটারি জিতেছেন, পুরস্কার পেতে এখনই OTP পাঠান"
MEMOS = [
    "Order #2722247961 toner for the second floor",
    "Refund from stockphotos.com for April",
    "STREAMCO.COM 866-555-0172 CA monthly plan",
    "Prizes for the summer reading contest",
    "Urgent call out for a blocked drain",
    "HOOKS 7P AND DRYWALL SCREWS 100P",
]


def messages(book_from, *texts):
    return book_from("\n".join(["id,message", *(f'{n},"{text}"' for n, text in enumerate(texts))]))


def payments(book_from, *memos):
    rows = (f'2025-03-13,Alder,"{memo}",12.00' for memo in memos)
    return book_from("\n".join(["date,vendor,description,amount", *rows]))


def test_scams_in_either_language_are_found_among_everyday_messages(book_from, lines_of):
    book = messages(book_from, "See you at the gym later", SCAM, "তুমি কখন আসবে?", BANGLA_SCAM)
    hits = scams.run(book).hits
    assert sorted(line for hit in hits for line in lines_of(book, hit)) == [3, 5]
    scores = scam_scores.scam_scores(book)
    assert [hit.probability for hit in hits] == [scores[hit.rows[0]] for hit in hits]


def test_reasons_give_terms_links_and_phone_numbers(book_from):
    [hit] = scams.run(messages(book_from, SCAM, "On my way home")).hits
    assert "“verify”" in hit.reasons[1]
    assert hit.reasons[2:] == (
        "It holds 1 link: https://bank.example.com/x",
        "It holds 1 phone number: +44 7700 900123",
    )


def test_bangla_terms_are_whole_words():
    terms = {term.strip("“”") for term in SHIPPED.terms(BANGLA_SCAM)}
    assert terms and terms <= set(BANGLA_SCAM.lower().replace("!", "").replace(",", "").split())


@pytest.mark.parametrize("most", [1000, 4], ids=["scored in full", "screened"])
def test_only_the_scam_pasted_among_memos_is_found(book_from, lines_of, monkeypatch, most):
    monkeypatch.setattr(scam_scores, "MOST_MEMOS", most)
    book = payments(book_from, SCAM.upper(), *MEMOS)
    assert [lines_of(book, hit) for hit in scams.run(book).hits] == [[2]]


def test_each_copy_is_a_finding_and_those_cut_are_counted(book_from):
    book = messages(book_from, SCAM, SCAM, SCAM)
    result = scams.run(book, Criteria(max_findings=1, decided_rows=frozenset({2})))
    assert ([hit.rows for hit in result.hits], result.left_out) == ([(0,), (2,)], 1)


def test_a_given_message_is_judged_whatever_the_books_columns(book_from):
    book = book_from("date,amount\n2025-03-13,5.00")
    assert run_check(scams, book, Criteria())[0].status == "skipped"
    verdicts = [
        scams.run(book, arguments={"message": m}).notes[0] for m in (SCAM, "Lunch at 1?", "")
    ]
    assert ["is not" in verdict for verdict in verdicts] == [False, True, True]


@given(st.lists(st.text(max_size=40), min_size=1, max_size=4))
def test_any_text_has_a_score_of_its_own(texts):
    together = SHIPPED.log_odds(texts)
    assert np.isfinite(together).all()
    assert together[-1] == SHIPPED.log_odds(texts[-1:])[0]


def test_weights_trained_on_a_users_file_are_used(book_from, file_from, tmp_path):
    rows = [f"scam,Le colis {n} est bloqué envoyez votre code" for n in "abcdefgh"]
    rows += [f"ham,On se voit au café {n} demain matin" for n in "abcdefgh"]
    weights = tmp_path / "new" / "weights"
    summary = train_scams([file_from("\n".join(["label,message", *rows]), "own.csv")], weights)
    assert "16 messages, 8 of them scams" in summary
    book = messages(book_from, "Compte bloqué, envoyez votre code", "On se voit demain")
    [hit] = scams.run(book, Criteria(scam_weights=weights)).hits
    assert "bloqué" in hit.title


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("label,message\nscam,Send the code\nham,See you soon", "at least 5 scams"),
        ("date,amount\n2025-03-13,5.00", "--map text=COLUMN"),
    ],
)
def test_training_says_what_a_file_lacks(file_from, tmp_path, text, cause):
    with pytest.raises(ToolError, match=cause):
        train_scams([file_from(text)], tmp_path / "weights.npz")


def test_training_never_overwrites_its_input(file_from):
    file = file_from("label,message\nscam,Send the code")
    with pytest.raises(ToolError, match="one of the files to learn from"):
        train_scams([file], file)


@pytest.mark.parametrize("content", [b"", b"label,message\n", b"PK\x03\x04 cut short"])
def test_a_file_that_is_not_weights_fails_the_check_by_name(book_from, tmp_path, content):
    (tmp_path / "wrong.npz").write_bytes(content)
    criteria = Criteria(scam_weights=tmp_path / "wrong.npz")
    run, _ = run_check(scams, messages(book_from, SCAM, "Hello there"), criteria)
    assert run.status == "failed"
    assert "wrong.npz does not hold scam weights" in run.reason
