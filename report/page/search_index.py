"""What a page needs to search findings by their rows, which it may not show."""

from collections.abc import Sequence

from ...findings import Finding
from ...ledger import Book, quote_name
from ..source_rows import USUAL_COLUMNS

WORDS_A_ROW = 60


class SearchIndex:
    """Of each finding's first `most` rows."""

    def __init__(self, book: Book, findings: Sequence[Finding], most: int) -> None:
        self._most = most
        own = [name for name, role in book.columns.items() if role not in ("date", "amount")]
        columns = ", ".join(f"lines.{quote_name(name)}" for name in own[:USUAL_COLUMNS])
        party = "coalesce(account, party)" if book.kind == "journal" else "party"
        row_ids = sorted({row.row_id for finding in findings for row in finding.rows[:most]})
        selected = f"row_id, {party}, concat_ws(' ', date, abs(amount), party, {columns or 'NULL'})"
        self._rows = {row[0]: row[1:] for row in book.rows(row_ids, selected)}
        self._parties = {finding.id: self._parties_of(finding) for finding in findings}
        self.parties = sorted(set[str]().union(*self._parties.values()), key=str.casefold)
        self._numbers = {name: str(number) for number, name in enumerate(self.parties)}

    def words(self, finding: Finding) -> str:
        texts = (self._rows[row.row_id][1] for row in finding.rows[: self._most])
        words = (word[:40] for text in texts for word in text.split()[:WORDS_A_ROW])
        return " ".join(dict.fromkeys(words))

    def party_numbers(self, finding: Finding) -> str:
        """Their places in `parties`."""
        return " ".join(sorted(self._numbers[name] for name in self._parties[finding.id]))

    def _parties_of(self, finding: Finding) -> set[str]:
        names = {self._rows[row.row_id][0] for row in finding.rows[: self._most]}
        return {name for name in (finding.subject, *names) if name}
