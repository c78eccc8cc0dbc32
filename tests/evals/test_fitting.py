from dataclasses import replace
from random import Random

from crossfoot.evals.fitting.candidates import Measured, measure, scorecards
from crossfoot.evals.fitting.corrections import without_corrections
from crossfoot.evals.fitting.examples import examples
from crossfoot.evals.fitting.lessons import FURTHER, lessons
from crossfoot.evals.fitting.regression import fitted
from crossfoot.evals.fitting.run import write_weights
from crossfoot.evals.fitting.validation import places
from crossfoot.findings import Hit, Scorecard
from crossfoot.findings.ranking.weights import priors, read_weights

CARD = Scorecard("taught", 3, {"telling": (0.5, ""), "misleading": (1, "")})
UNSEEN = Scorecard("untaught", 3, {"telling": (0.5, "")})
CARDS = {card.name: card for card in (CARD, UNSEEN)}


def lesson(book, telling):
    """Its first 30 rows are trouble, and `misleading` is never true of them."""
    random = Random(0)
    hits = [
        Hit(rows=(row,), title="", reasons=(), scorecard=CARD, factors={
            "base": 1, "money": 0, "telling": telling * (row < 30) + random.random(),
            "misleading": 2 * (row >= 30),
        })
        for row in range(300)
    ]  # fmt: skip
    hits += [replace(hit, rows=(900 + hit.rows[0],), scorecard=UNSEEN) for hit in hits]
    return Measured(book, "planted", [("scheme", [row]) for row in range(30)], hits)


def test_the_fit_learns_keeps_signs_and_leaves_the_untaught_alone(tmp_path):
    weights = fitted(examples([lesson("a", 2)], CARDS), CARDS)
    assert weights["taught"]["telling"] > 1
    assert weights["taught"]["misleading"] == 0
    assert weights["untaught"] == priors(UNSEEN)
    write_weights(weights, tmp_path / "weights.toml")
    assert read_weights(tmp_path / "weights.toml") == weights


def test_a_book_that_is_left_out_teaches_nothing():
    alone = fitted(examples([lesson("a", 2)], CARDS), CARDS)
    both = examples([lesson("a", 2), lesson("b", -2)], CARDS)
    assert fitted(both, CARDS, without="b") == alone != fitted(both, CARDS)


def test_corrections_are_removed_and_their_mistakes_named(book_from):
    book = book_from("""date,vendor,account,amount
        2025-01-02,Alder,Print,842.17
        2025-01-05,Alder,Print,842.17
        2025-02-01,Alder,Print,-842.17
        2025-03-01,Birch,Print,90.10
        2025-03-09,Birch,Print,-90.10
        2025-03-09,Birch,Timber,90.10
        2025-04-01,Cedar,Metal,70.30
        2025-04-05,Cedar,Metal,-70.30
        2025-04-09,Cedar,Metal,70.30""")
    before, mistakes = without_corrections(book)
    assert [row.line for row in before.query("FROM lines ORDER BY line")] == [2, 3, 5, 8, 9, 10]
    assert [(kind, book.rows(rows)[0].line) for kind, rows in mistakes] == [
        ("reversed", 3),
        ("recoded", 5),
    ]


def test_the_weights_file_names_only_what_the_checks_measure():
    cards = scorecards()
    assert read_weights().keys() <= cards.keys()
    for name, weights in read_weights().items():
        assert weights.keys() <= {*priors(cards[name]), "ecod", "knn", "iforest"}


def test_the_fitted_weights_find_schemes_that_constant_ones_miss(tmp_path):
    planted = next(each for each in lessons(None, [], 1, tmp_path) if each.source == FURTHER)
    measured = measure(planted, tmp_path)

    def share(weights):
        found = [place for _, place in places(measured, weights)]
        return sum(place is not None and place <= 50 for place in found) / len(found)

    flat = {name: dict.fromkeys(priors(card), 0) for name, card in scorecards().items()}
    ones = {name: dict.fromkeys(own, 1) for name, own in flat.items()}
    assert share(read_weights()) >= 0.7 > 0.5 > max(share(flat), share(ones))
