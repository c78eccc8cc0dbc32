"""Measure how a purchase stands out.

It is a misfit when it lies much further from its vendor's other items than those lie from each
other. It looks private when it lies near something that households buy, and far from what its
vendor, its account and the book otherwise hold.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ....embeddings.embedding import Vectors
from ....embeddings.nearness import MOST_OTHERS, Numbers, Positions, groups, nearness
from ....embeddings.reconstruction import reconstruction_errors
from .example_phrases import example_phrases
from .purchases import HABIT, Purchase

Factors = dict[str, Numbers]

MANY_WORDINGS = 18_000  # from which a book has seen most of what it ever buys
LEAN = 5  # rows of a vendor's own, at which they count as much as its account does
UNRELATED = 0.11  # the likeness of unrelated texts, in the model that the weights were fitted to
ALIKE = 0.5  # the likeness of two things of one kind


class PurchaseSigns:
    """Each array has an entry per purchase."""

    def __init__(
        self,
        purchases: Sequence[Purchase],
        wording: Positions,
        vectors: Vectors,
        private: Vectors,
        incidental: Vectors,
    ) -> None:
        self.purchases, self.wording, self.vectors = purchases, wording, vectors
        self.private = private
        self.uses = np.array([each.uses for each in purchases])
        self.vendor_rows = np.array([each.vendor_rows for each in purchases])
        self.vendors = groups(each.party for each in purchases)
        self.accounts = groups(each.account for each in purchases)
        # From 0 to 1, as the book often buys this very thing from anyone.
        self.familiar = np.clip([(each.book_uses - HABIT) / 10 for each in purchases], 0, 1)
        # Models differ in how alike they find unrelated texts, so likeness is put on one scale.
        self.stretch = (1 - UNRELATED) / (1 - float(np.median(private @ incidental.T)))
        self.at_vendor = self._near(self.vendors.values(), 3)
        self.in_account = self._near(self.accounts.values(), 3)
        self.in_book = self._near([np.arange(len(purchases))], 10)
        self.to_private = self._nearest_examples(private)
        self.to_incidental = self._nearest_examples(incidental)[:, 0]
        self.plainly_private = self.to_private[:, 0] > np.maximum(ALIKE, self.to_incidental)
        is_charge = (self.to_incidental > 0.6) | self._names_a_charge()
        self.judged = (self.plainly_private | ~is_charge) & (self.uses < HABIT)

    def private_kind(self, position: int) -> str | None:
        """Such as `jewellery and watches`, where an example phrase is plainly near."""
        if not self.plainly_private[position]:
            return None
        closest = (self.private @ self.vectors[self.wording[position]]).argmax()
        return list(example_phrases("private").values())[closest]

    def as_private(self, texts: int) -> Factors:
        """In a book with so many distinct wordings."""
        trust = np.where(np.isnan(self.at_vendor), 0, self.vendor_rows / (self.vendor_rows + LEAN))
        wider = np.where(np.isnan(self.in_account), self.in_book, self.in_account)
        words = np.array([each.text.count(" ") + 1 for each in self.purchases])
        shortage = np.clip(np.log10(MANY_WORDINGS / texts), 0, 2.4)
        return {
            "reads_private": self.to_private[:, 0] + self.to_private.mean(axis=1),
            "leans_private": self._contrast()[self.wording],
            "unlike_vendor": 1 - trust * np.nan_to_num(self.at_vendor) - (1 - trust) * wider,
            "unlike_account": 1 - wider,
            "unlike_book": (1 - self.familiar) * (1 - self.in_book),
            "new_words": np.array([each.strangeness for each in self.purchases]),
            "known_vendor": trust,
            "several_words": np.log10(words.clip(max=4)),
            "few_wordings": np.full(len(words), shortage),
        }

    def as_misfit(self, rows: int) -> Factors:
        """In a book of so many rows."""
        settled = (self.uses > 1) | ~self.judged
        by_vendor = _shortfall(self.at_vendor, settled, self.vendors.values(), 2)
        by_account = _shortfall(self.in_account, settled, self.accounts.values(), 10)
        unexplained = self.judged & ~np.logical_or(self._echoes_vendor(), self._usual_in_trade())
        known = self.vendor_rows >= LEAN
        vendor_gap = unexplained * known * by_vendor * self.vendor_rows / (self.vendor_rows + 2)
        # Carelessly kept descriptions often stray, so in such a book it takes a wider gap.
        usual_gap = np.sort(vendor_gap)[::-1][min(10 + rows // 10_000, len(known) - 1)]
        return {
            "vendor_gap": vendor_gap,
            "account_gap": unexplained * ~known * by_account,
            "familiar": self.familiar,
            "careless_book": np.full(len(known), np.clip(usual_gap - 0.2, 0, 0.1)),
        }

    def pca_errors(self, positions: Positions) -> Numbers:
        """Of these purchases, each as a multiple of its vendor's median. NaN at a small vendor."""
        parties = {self.purchases[at].party for at in positions}
        vendors = [members for party, members in self.vendors.items() if party in parties]
        return reconstruction_errors(self.vectors, self.wording, vendors)[positions]

    def _contrast(self) -> Numbers:
        """Each wording's place on the line that best parts this book's from private purchases."""
        book, marks = self.vectors[:MOST_OTHERS].astype(float), self.private.astype(float)
        spread = 0.9 * np.cov(book.T) + 0.1 * np.cov(marks.T)
        spread += 0.002 / self.stretch * np.eye(len(spread))
        direction = np.linalg.solve(spread, marks.mean(axis=0) - book.mean(axis=0))
        return self.vectors @ direction.astype(np.float32) - book.mean(axis=0) @ direction

    def _names_a_charge(self) -> NDArray[np.bool_]:
        charges = {
            word for word, kind in example_phrases("incidental").items() if kind == "charges"
        }
        return np.array([not charges.isdisjoint(each.text.split()) for each in self.purchases])

    def _echoes_vendor(self) -> list[bool]:
        """Such as traffic signals from Northern Traffic, whatever else it has supplied."""
        return [
            any(len(word) > 3 and word in (each.party or "").lower() for word in each.text.split())
            for each in self.purchases
        ]

    def _usual_in_trade(self) -> list[bool]:
        """Such as boots from a seller of gloves, when its main account often buys boots."""
        in_account: Counter[tuple[str | None, str]] = Counter()
        for each in self.purchases:
            in_account[each.account, each.text] += each.uses
        main_account = {
            party: self.purchases[members[self.uses[members].argmax()]].account
            for party, members in self.vendors.items()
        }
        return [
            (account := main_account.get(each.party or "")) is not None
            and in_account[account, each.text] >= HABIT + each.uses
            for each in self.purchases
        ]

    def _near(self, grouped: Iterable[Positions], neighbours: int) -> Numbers:
        return 1 - self.stretch * (1 - nearness(self.vectors, self.wording, grouped, neighbours))

    def _nearest_examples(self, marks: Vectors) -> Numbers:
        blocks = np.array_split(self.vectors, len(self.vectors) // 5000 + 1)
        best = np.concatenate(
            [np.sort(block @ marks.T)[:, :-4:-1].astype(float) for block in blocks]
        )
        return 1 - self.stretch * (1 - best[self.wording])


def _shortfall(
    near: Numbers, settled: NDArray[np.bool_], grouped: Iterable[Positions], fewest: int
) -> Numbers:
    """How much further out each purchase lies than nearly all the others in its group.

    What is `settled`, such as a repeated wording or a freight line, sets no precedent for straying.
    """
    usual = np.full(len(near), np.nan)
    precedents = np.where(settled, ALIKE, near)
    for members in grouped:
        if len(members) >= fewest:  # the lowest is passed over, being the one in question
            usual[members] = np.sort(precedents[members])[1 + len(members) // 8]
    return np.nan_to_num(np.minimum(usual, ALIKE) - near)
