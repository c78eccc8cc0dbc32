import re
from decimal import Decimal

import pytest

from crossfoot.findings import Criteria, Hit, Scorecard
from crossfoot.findings.ranking.rank import rank


@pytest.fixture
def book(book_from):
    return book_from("\n".join(["date,vendor,amount"] + [f"2025-01-02,A,{n}.5" for n in range(60)]))


def hit(*rows, chance=1e-4, check="duplicates", exposure=1000, **more):
    title = f"{check} {rows}"
    return Hit(
        rows=rows, chance=chance, title=title, reasons=(title,), check=check,
        exposure=Decimal(exposure), **more,
    )  # fmt: skip


def ranked(book, *hits, **criteria):
    return rank(book, hits, Criteria(**criteria))[0]


def rows(findings):
    return [finding.row_ids for finding in findings]


def test_surprise_counts_for_more_than_money(book):
    findings = ranked(book, hit(0, chance=0.1, exposure=10**6), hit(1, exposure=100), hit(2))
    assert rows(findings) == [[2], [1], [0]]


def test_hits_on_the_same_rows_merge_and_only_add(book):
    [alone] = ranked(book, hit(0, 1, chance=1e-6))
    [both] = ranked(book, hit(0, 1, chance=1e-6), hit(1, 0, chance=0.3, check="other"))
    assert both.checks == ["duplicates", "other"]
    assert both.score >= alone.score
    assert both.id == alone.id
    assert re.fullmatch("F-[0-9a-f]{12}", both.id)


def test_overlapping_hits_merge_only_when_they_are_one_matter(book):
    repeat, size = (Scorecard(name, base=5, matter=name) for name in ("repeat", "size"))
    first, other = ranked(
        book,
        hit(0, 1, 2, scorecard=repeat, exposure=9000),
        hit(0, 1, scorecard=repeat, check="extra"),
        hit(2, scorecard=size, check="large"),
    )
    assert (first.checks, other.checks) == (["duplicates", "extra"], ["large"])
    assert (first.related, other.related) == ([other.id], [first.id])


def test_factors_add_up_to_the_score(book):
    card = Scorecard("own", base=3, factors={"odd": (2, "Odd"), "usual": (-1, "Usual")})
    hits = [hit(n, scorecard=card, factors={"odd": n}, subject="A") for n in range(4)]
    hits += [hit(1, 9, at_most="low"), hit(7, probability=0.8), hit(8, at_least="high")]
    findings = ranked(book, *hits)
    for finding in findings:
        assert sum(f.points for f in finding.factors) == pytest.approx(finding.score, abs=0.01)
    assert ("Odd", 3, 6) in [(f.words, f.value, f.points) for f in findings[1].factors]


def test_a_weights_file_overrides_the_priors_that_it_names(book, file_from):
    card = Scorecard("own", base=3, factors={"odd": (2, "Odd"), "new": (1, "New")}, money=0)
    weights = file_from("[own]\nodd = 0.5", "weights.toml")
    one = hit(0, scorecard=card, factors={"odd": 1, "new": 1})
    assert [ranked(book, one, weights=path)[0].score for path in (None, weights)] == [6, 4.5]


def test_a_stated_priority_stands_and_is_ordered_by_money(book):
    stated = {"chance": 1, "at_least": "medium", "at_most": "medium", "subject": "A"}
    findings = ranked(book, *(hit(n, exposure=10 + n, **stated) for n in range(30)))
    assert rows(findings) == [[n] for n in reversed(range(30))]
    assert {finding.priority for finding in findings} == {"medium"}


def test_overlapping_hits_do_not_chain(book):
    assert len(ranked(book, *(hit(n, n + 1) for n in range(10)))) == 10


def test_a_small_hit_is_not_lost_in_a_large_one(book):
    assert rows(ranked(book, hit(*range(50), chance=1e-6), hit(40, check="other")))[1] == [40]


def test_hits_without_rows_keep_distinct_ids(book):
    assert len({f.id for f in ranked(book, hit(check="one"), hit(check="two"))}) == 2


@pytest.mark.parametrize("same", [{"subject": "Alder"}, {}], ids=["party", "check"])
def test_nothing_fills_the_top(book, same):
    flood = [hit(n, chance=1e-5, **same) for n in range(50)]
    assert [55] in rows(ranked(book, *flood, hit(55, check="other")))[:10]


def test_priorities_honour_their_bounds_and_follow_the_order(book):
    findings = ranked(
        book,
        hit(0, chance=1e-7, at_most="low"),
        hit(1, chance=1e-7, at_most="medium"),
        hit(2, chance=1, at_least="high"),
        hit(3, chance=1e-7, check="outliers", at_most="low"),
    )
    assert [(f.row_ids[0], f.priority) for f in findings[:2]] == [(2, "high"), (1, "medium")]
    assert [f.priority for f in findings[2:]] == ["low", "low"]


def test_an_outlier_does_not_become_high_by_meeting_a_weak_hit(book):
    [finding] = ranked(
        book, hit(0, chance=1e-7, check="outliers", at_most="low"), hit(0, chance=0.5)
    )
    assert finding.priority == "low"


def test_trivial_sums_are_low_unless_the_pattern_is_the_point(book):
    hits = hit(0, chance=1e-7, exposure=40), hit(1, chance=1e-6, exposure=40, pattern=True)
    findings = ranked(book, *hits, trivial=Decimal(50))
    assert [(f.row_ids, f.priority) for f in findings] == [([1], "high"), ([0], "low")]


def test_likely_frauds_lead_in_order_of_probability_a_row_each(book):
    risks = [hit(n, check="risk", probability=0.75 + n / 200, subject="A") for n in range(40)]
    findings = ranked(book, *risks, hit(0, 1, chance=1e-7), hit(5, check="other"))
    assert rows(findings) == [[n] for n in reversed(range(40))] + [[0, 1]]


def test_the_cut_keeps_decided_rows_and_counts_the_rest(book):
    criteria = Criteria(max_findings=2, decided_rows=frozenset({9}))
    findings, left_out = rank(book, [hit(n, exposure=1000 - n) for n in range(10)], criteria)
    assert (rows(findings), left_out) == ([[0], [1], [9]], 7)


def test_each_variety_of_a_check_gets_its_turn(book):
    plain = [hit(n, chance=1e-5) for n in range(30)]
    assert rows(ranked(book, *plain, hit(40, variety="disguised"))).index([40]) < 10
