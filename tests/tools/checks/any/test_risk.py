import numpy as np
import pandas as pd
import pytest

from crossfoot.findings import Criteria
from crossfoot.ledger import read_frame
from crossfoot.tools import ToolError
from crossfoot.tools.checks.any.risk import risk
from crossfoot.tools.contract import NotApplicable
from crossfoot.tools.learning.model import risk_scores
from crossfoot.tools.learning.outcomes import Outcomes
from crossfoot.tools.network.keys import Key

ROWS, LABELLED = 2400, 1800


def card_payments():
    """One terminal in twenty is crooked, and nothing else tells its payments apart."""
    random = np.random.default_rng(0)
    terminal = random.integers(300, size=ROWS)
    crooked = random.random(300) < 0.05
    return pd.DataFrame(
        {
            "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(ROWS) // 20, "D"),
            "card_id": [f"C{number}" for number in random.integers(200, size=ROWS)],
            "terminal_id": [f"T{number}" for number in terminal],
            "amount": random.lognormal(4, 0.7, ROWS).round(2),
            "is_fraud": (crooked[terminal] & (random.random(ROWS) < 0.9)).astype(int),
        }
    )


def hidden(frame, column="is_fraud"):
    return frame.assign(**{column: frame[column].astype("Int8").mask(frame.index >= LABELLED)})


def scores_by_line(frame):
    with read_frame(frame) as book:
        lines = book.arrays("SELECT line FROM lines ORDER BY row_id")["line"]
        return risk_scores(book)[np.argsort(lines)]


@pytest.fixture(scope="module")
def book():
    with read_frame(hidden(card_payments())) as book:
        yield book


def test_unlabelled_rows_at_crooked_terminals_come_first(book, lines_of):
    truth = card_payments()["is_fraud"]
    hits = risk.run(book).hits
    lines = [line for hit in hits for line in lines_of(book, hit)]
    assert len(lines) == len(hits)
    assert min(lines) > LABELLED
    assert truth[np.array(lines[:20]) - 1].mean() >= 0.8
    assert [hit.probability for hit in hits] == sorted((h.probability for h in hits), reverse=True)
    assert "earlier known outcomes with terminal_id T" in hits[0].reasons[0]


def test_probabilities_add_up_to_about_the_frauds_there_are(book):
    frauds = card_payments()["is_fraud"][LABELLED:].sum()
    assert risk_scores(book)[LABELLED:].sum() == pytest.approx(frauds, rel=0.4)


def test_picture_shows_the_row_among_known_frauds(book):
    picture = risk.picture(book, risk.run(book).hits[0].rows, Criteria())
    assert sum(node.marked for node in picture.nodes) == 1
    assert "known fraud" in {node.group for node in picture.nodes}
    assert {end for edge in picture.edges for end in edge} == set(range(len(picture.nodes)))


def test_one_row_is_explained_on_request(book):
    [note] = risk.run(book, None, {"row": ROWS - 1}).notes
    assert "probability of fraud" in note
    with pytest.raises(ToolError, match="known outcome"):
        risk.run(book, None, {"row": 0})


def test_order_of_the_rows_changes_no_score(book):
    with read_frame(hidden(card_payments())[::-1]) as reversed_book:
        assert risk_scores(reversed_book).tolist() == risk_scores(book).tolist()


def test_outcomes_that_nothing_predicts_raise_nothing_likely():
    frame = card_payments()
    frame["is_fraud"] = (np.random.default_rng(1).random(ROWS) < 0.06).astype(int)
    assert scores_by_line(hidden(frame))[LABELLED:].max() < 0.25


def test_with_no_dates_a_price_out_of_line_for_its_product_is_learned():
    random = np.random.default_rng(0)
    product, fraud = random.integers(40, size=ROWS), random.random(ROWS) < 0.06
    sold = random.integers(10, 500, ROWS)
    price = random.lognormal(1, 1.5, 40)[product] * random.normal(1, 0.05, ROWS)
    frame = pd.DataFrame(
        {
            "prod": [f"p{number}" for number in product],
            "quant": sold,
            "val": (sold * price * np.where(fraud, 0.5, 1)).round(2),
            "is_fraud": fraud.astype(int),
        }
    )
    first = np.argsort(-scores_by_line(hidden(frame))[LABELLED:])[:25]
    assert fraud[LABELLED:][first].mean() > 0.9


@pytest.mark.parametrize(
    "leak",
    [
        lambda fraud, noise: np.where(fraud, 1 + (noise > 0.5), 0),
        lambda fraud, noise: np.where(fraud, [f"case {n:.6f}" for n in noise], None),
        lambda fraud, noise: fraud + noise / 2,
    ],
    ids=["a code", "filled for frauds alone", "a number"],
)
def test_column_that_gives_the_label_away_is_warned_of_and_left_out(leak):
    frame = card_payments()
    frame["review"] = leak(frame["is_fraud"].to_numpy() == 1, np.random.default_rng(2).random(ROWS))
    with read_frame(hidden(frame)) as leaky:
        result = risk.run(leaky)
    assert "review gives the label away" in result.notes[0]
    assert not any("review" in reason for hit in result.hits for reason in hit.reasons)
    assert "terminal_id" in result.hits[0].reasons[0]


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        (lambda known: known, "every row has a known outcome"),
        (lambda known: known.mask(known == 0), "5 known not to be"),
    ],
)
def test_book_with_nothing_to_learn_or_to_score_is_skipped(labels, reason):
    frame = card_payments()
    frame["is_fraud"] = labels(frame["is_fraud"].astype("Int8"))
    with read_frame(frame) as book, pytest.raises(NotApplicable, match=reason):
        risk.run(book)


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_a_row_never_sees_its_own_outcome_or_a_later_one(dated, seed):
    random = np.random.default_rng(seed)
    times = random.integers(30, size=200).astype(float)
    labels = np.where(random.random(200) < 0.3, np.nan, random.integers(2, size=200))
    key, rows = Key(("card",), ("card",), random.integers(-1, 6, 200)), np.arange(200)
    row = np.flatnonzero(~np.isnan(labels) & (key.codes >= 0) & (times < 20))[seed]
    flipped = np.where(times >= times[row] if dated else rows == row, 1 - labels, labels)
    before, after = (
        Outcomes(known, times if dated else None).among(key, rows) for known in (labels, flipped)
    )
    assert before.frauds[row] == after.frauds[row]
    assert before.frauds.tolist() != after.frauds.tolist()
    assert not before.known[key.codes < 0].any()
