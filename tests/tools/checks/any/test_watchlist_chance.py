from crossfoot.findings import Criteria
from crossfoot.findings.ranking.rank import rank
from crossfoot.tools import find_tool


def test_a_lower_chance_ranks_higher(book_from, file_from):
    book = book_from("""date,vendor,description,amount
        2025-03-03,Links,Golf,90.00
        2025-03-04,Courts,Tennis,90.00""")

    def first(golf, tennis):
        own = file_from(
            f'[watch.golf]\nchance = {golf}\nphrases = ["golf"]\n'
            f'[watch.tennis]\nchance = {tennis}\nphrases = ["tennis"]',
            "own.toml",
        )
        criteria = Criteria(watchlist=own)
        return rank(book, find_tool("watchlist").run(book, criteria).hits, criteria)[0][0].title

    assert first(1e-5, 1e-3) == "90.00 to Links is on the watch-list: golf"
    assert first(1e-3, 1e-5) == "90.00 to Courts is on the watch-list: tennis"
