import itertools
import random

import numpy as np
import pytest

from crossfoot.findings import Criteria
from crossfoot.tools import find_tool, run_check
from crossfoot.tools.checks.text.odd_items import purchases
from crossfoot.tools.checks.text.odd_items.example_phrases import example_phrases
from crossfoot.tools.embeddings import embedding

items = find_tool("items")
TOPICS = {
    "fruit": "apples pears plums cherries grapes melons peaches lemons limes figs kiwis",
    "software": "software licence antivirus database spreadsheet firewall backup compiler",
    "jewellery": "diamond necklace earrings jewellery",
    "freight": "delivery freight carriage haulier",
}
TOPIC_OF = {word: topic for topic, words in TOPICS.items() for word in words.split()}


@pytest.fixture(autouse=True)
def embedded(monkeypatch):
    """A model that knows four topics. The list fills with the texts that it is asked for."""
    asked = []

    def encode(texts):
        asked.extend(texts)
        topics = [" ".join(TOPIC_OF[w] for w in text.split() if w in TOPIC_OF) for text in texts]
        vectors = 1.5 * embedding.by_spelling(topics) + embedding.by_spelling(texts)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    monkeypatch.setattr(embedding, "load_encoder", lambda name: encode)
    return asked


def ledger(*extra, header="date,vendor,description,account,amount"):
    """A greengrocer's and a software house's ordinary rows, after the extra ones."""
    usual = [
        f"{vendor},{first} and {second},{account},{40 + n}.00"
        for vendor, account, topic in (("Orchard", "Food", "fruit"), ("Bytes", "IT", "software"))
        for n, (first, second) in enumerate(itertools.combinations(TOPICS[topic].split()[:7], 2))
    ]
    return "\n".join([header, *(f"2025-03-13,{row}" for row in (*extra, *usual))])


def test_software_from_a_fruit_supplier_is_flagged(book_from, lines_of):
    book = book_from(ledger("Orchard,Compiler licence,Food,950.00"))
    [hit] = items.run(book).hits
    assert lines_of(book, hit) == [2]
    assert hit.title == "Unusual item: “Compiler licence” from Orchard"
    assert hit.exposure == 950


def test_a_book_whose_items_all_belong_has_no_findings(book_from):
    assert items.run(book_from(ledger("Orchard,Kiwis,Food,12.00"))).hits == []


@pytest.mark.parametrize(
    "description", ["Delivery charge", "FREIGHT 20T", "Sales tax", "Carriage to north depot"]
)
def test_charges_are_never_flagged(book_from, description):
    assert items.run(book_from(ledger(f"Orchard,{description},Food,30.00"))).hits == []


def test_a_charge_does_not_hide_an_odd_item_beside_it(book_from, lines_of):
    book = book_from(ledger("Orchard,Compiler,Food,95.00", "Orchard,Freight,Food,9.00"))
    assert [lines_of(book, hit) for hit in items.run(book).hits] == [[2]]


@pytest.mark.parametrize(("account", "flagged"), [("Food", False), ("IT", True)])
def test_what_others_in_the_same_trade_supply_belongs(book_from, account, flagged):
    others = [f"Greens,Wooden crates,{account},8.00"] * 6
    book = book_from(ledger(f"Orchard,Wooden crates,{account},8.00", *others))
    assert bool(items.run(book).hits) == flagged


def test_a_refund_is_not_a_purchase(book_from):
    assert items.run(book_from(ledger("Orchard,Compiler licence,Food,-950.00"))).hits == []


def test_an_item_bought_twice_does_not_vouch_for_itself(book_from, lines_of):
    book = book_from(ledger("Orchard,Compiler #101,Food,5.00", "Orchard,compiler #207,Food,6.00"))
    [hit] = items.run(book).hits
    assert sorted(lines_of(book, hit)) == [2, 3]


def test_private_purchase_from_a_new_vendor_is_judged_by_its_account(book_from):
    [hit] = items.run(book_from(ledger("Bazaar,Diamond necklace,IT,700.00"))).hits
    assert "It reads like private spending on jewellery and watches." in hit.reasons
    assert any(reason.startswith("Other purchases in IT") for reason in hit.reasons)


def test_jewellery_is_ordinary_in_a_jewellers_book(book_from):
    stock = itertools.permutations(TOPICS["jewellery"].split(), 2)
    book = book_from(ledger(*(f"Gems,{a} {b},Stock,700.00" for a, b in stock)))
    assert items.run(book).hits == []


def test_pca_of_the_vendors_descriptions_is_a_factor_and_a_tool(book_from):
    book = book_from(ledger("Orchard,Compiler licence,Food,950.00", "Orchard,,Food,1.00"))
    [hit] = items.run(book).hits
    assert hit.factors["vendor_pca"] > 0
    table = find_tool("vendor_pca").run(book, None, {"vendor": "orch"}).table
    assert table.rows[0][:3] == [hit.rows[0], "Orchard", "Compiler licence"]


def test_order_of_rows_and_names_of_other_columns_do_not_matter(book_from):
    header, *rows = ledger("Orchard,Compiler licence,Food,950.00").splitlines()
    [before] = items.run(book_from("\n".join([header, *rows]))).hits
    random.Random(0).shuffle(rows)
    wider = "\n".join([header + ",position,chance,uses", *(row + ",a,b,c" for row in rows)])
    [after] = items.run(book_from(wider, name="wider.csv")).hits
    assert (after.factors, after.reasons) == (before.factors, before.reasons)


def test_picture_marks_the_item_apart_from_its_vendors_others(book_from):
    book = book_from(ledger("Orchard,Compiler licence,Food,950.00"))
    [hit] = items.run(book).hits
    points = items.picture(book, hit.rows, Criteria()).points
    assert [point.label for point in points if point.marked] == ["Compiler licence"]
    assert max(points, key=lambda point: abs(point.x)).marked


def test_a_rerun_embeds_only_new_texts_and_the_cache_holds_none(
    book_from, embedded, tmp_path, monkeypatch
):
    monkeypatch.setenv("CROSSFOOT_CACHE", str(tmp_path / "cache"))
    items.run(book_from(ledger()))
    embedded.clear()
    items.run(book_from(ledger("Orchard,Kiwis,Food,12.00"), name="later.csv"))
    assert embedded == ["kiwis"]
    [cache] = (tmp_path / "cache").rglob("*.sqlite")
    assert b"kiwis" not in cache.read_bytes()


def test_a_cache_that_cannot_be_used_costs_only_time(book_from, file_from, monkeypatch, caplog):
    monkeypatch.setenv("CROSSFOOT_CACHE", str(file_from("not a folder", "cache")))
    assert items.run(book_from(ledger("Orchard,Compiler licence,Food,950.00"))).hits
    assert "could not be cached" in caplog.text


def test_a_large_book_is_screened_by_words_and_says_so(book_from, embedded, monkeypatch):
    monkeypatch.setattr(purchases, "STRANGEST", 5)
    monkeypatch.setattr(purchases, "TYPICAL", 15)
    book = book_from(ledger("Orchard,Diamond necklace,Food,3.00"))
    result = items.run(book)
    assert "Diamond necklace" in result.hits[0].title
    assert len(set(embedded) - {*example_phrases("private"), *example_phrases("incidental")}) == 20
    assert "Screened 43 distinct descriptions" in result.notes[0]
    assert "Compared all 43" in items.run(book, Criteria(embed_all=True)).notes[0]


@pytest.mark.parametrize(
    "descriptions",
    [["Rent"], ["Rent", "Water", "Repairs"], ["PO 10442", "88-120", "12/03"]],
    ids=["one", "categories", "codes"],
)
def test_no_model_is_loaded_with_nothing_to_compare(book_from, embedded, descriptions):
    chosen = random.Random(0).choices(descriptions, k=90)
    rows = [
        f"2025-03-13,Vendor {'ABCDEFGHIJKLMNO'[n % 15] * 3},{text},5.00"
        for n, text in enumerate(chosen)
    ]
    book = book_from("\n".join(["date,vendor,memo,amount", *rows]), roles={"description": ["memo"]})
    assert run_check(items, book, Criteria())[0].status == "skipped"
    assert embedded == []
