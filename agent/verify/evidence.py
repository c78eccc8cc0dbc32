"""What a model was shown, and so what it may cite."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import TypedDict

from ...tools.checks.text.steering import addresses_reviewer
from .figures import Day, Figure, figures

# A reader can count this far by eye, so the model may too. Amounts get no such allowance.
LARGEST_BARE_NUMBER = 10
LARGEST_COUNT = 31
LEAST_BARE_AMOUNT = 100  # "12 payments" is no evidence for "$12"
EXACT = Context(prec=60, rounding=ROUND_HALF_UP, traps=[])


class Shown(TypedDict):
    text: str
    rows: list[int]
    lines: list[int]
    echo: str


class Evidence:
    def __init__(self) -> None:
        self.shown: list[Shown] = []  # all that was added, from which it can be restored
        self.rows: set[int] = set()
        self.holds_instructions = False  # some ledger text in it speaks to the reviewer
        self._lines: set[int] = set()
        self._days: set[Day] = set()
        self._numbers: set[Decimal] = set()
        self._amounts: set[Decimal] = set()
        self._phrases: set[str] = set()

    def add(
        self, text: str, rows: Iterable[int] = (), lines: Iterable[int] = (), echo: str = ""
    ) -> None:
        """Admit what code or the user wrote. Rows count only if listed: a memo can say "row 7".

        `echo` is the model's own input to the tool. Its figures prove nothing by coming back.
        """
        self.shown.append(Shown(text=text, rows=list(rows), lines=list(lines), echo=echo))
        self.recall(self.shown[-1:])

    def restore(self, shown: list[Shown]) -> None:
        self.shown = [*shown]
        self.recall(shown)

    def recall(self, earlier: Iterable[Shown]) -> None:
        """Admit what was shown before, without recording it again."""
        for shown in earlier:
            own = Evidence()
            for figure in self.unsupported(shown["echo"]):
                own._admit(figure)
            for figure in figures(shown["text"]):
                if not (shown["echo"] and own._holds(figure)):
                    self._admit(figure)
            self.rows.update(shown["rows"])
            self._lines.update(shown["lines"])

    def add_ledger_text(self, cells: Iterable[object]) -> None:
        texts = (cell for cell in cells if isinstance(cell, str))
        self.holds_instructions = self.holds_instructions or any(map(addresses_reviewer, texts))

    def unsupported(self, text: str) -> list[Figure]:
        """The figures in a model's text that it was not shown, each with its place in the text."""
        return [figure for figure in figures(text) if not self._supports(figure)]

    def objections(self, texts: Iterable[str], rows: Iterable[int] = ()) -> list[str]:
        missing = [figure.text for text in texts for figure in self.unsupported(text)]
        missing += [f"row {row}" for row in rows if row not in self.rows]
        listed = "; ".join(list(dict.fromkeys(missing))[:8])
        return [f"Not in the evidence: {listed}."] if missing else []

    def _admit(self, figure: Figure) -> None:
        for year, month, day in figure.days:
            self._days |= {(year, month, day), (year, month, None), (None, month, day)}
            self._numbers.add(Decimal(year or 0))
        if figure.kind == "line":
            self._lines.add(int(figure.value))
        elif figure.kind in ("phrase", "finding"):
            self._phrases.add(figure.text.casefold())
        elif figure.kind in ("amount", "number", "count"):
            self._numbers.add(figure.value)
            if figure.kind == "amount" or figure.value >= LEAST_BARE_AMOUNT:
                self._amounts.add(figure.value)

    def _holds(self, figure: Figure) -> bool:
        match figure.kind:
            case "row":
                return int(figure.value) in self.rows
            case "line":
                return int(figure.value) in self._lines
            case "date":
                return not self._days.isdisjoint(figure.days)
            case "phrase" | "finding":
                return any(known.startswith(figure.text.casefold()) for known in self._phrases)
            case _:
                return figure.value in self._numbers

    def _supports(self, figure: Figure) -> bool:
        value = figure.value
        if figure.kind not in ("amount", "number", "count"):
            return self._holds(figure)
        if figure.kind == "amount":
            return value == 0 or value in self._amounts or self._is_rounding(value)
        by_eye = LARGEST_COUNT if figure.kind == "count" else LARGEST_BARE_NUMBER
        return value <= by_eye or self._holds(figure) or self._is_rounding(value)

    def _is_rounding(self, value: Decimal) -> bool:
        """Such as 4,120 or 4.1k for 4,120.40. One digit is too loose to be that amount."""
        return len(value.as_tuple().digits) > 1 and any(
            EXACT.quantize(amount, value) == value for amount in self._amounts
        )
