"""Show a model the book's long tail, a batch at a time, and ask what does not belong."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from ...ledger import Book
from ...prompts import prompt_for
from ..case.investigation import Briefing
from ..case.leads import Lead
from ..llm.conversation import Conversation
from ..loop.task import Task
from ..text import Prose
from ..toolbox.calls import Toolbox
from ..toolbox.profile import setting, survey_lines
from ..verify.evidence import Evidence
from .long_tail import Oddity, long_tail

if TYPE_CHECKING:
    from ..loop.checkpoints import Checkpoints

MOST_LINES = 700
BATCH = 50  # lines, which with the reply fit a context of 8,192 tokens
MOST_PICKS = 8


class Pick(BaseModel):
    number: int
    why: Prose
    probability: float = Field(ge=0, le=1)


class Picks(BaseModel):
    picks: list[Pick] = Field(json_schema_extra={"maxItems": MOST_PICKS})


def batches(book: Book) -> list[list[Oddity]]:
    """Dealt like cards, so that each has its share of the oddest, and their picks compare."""
    tail = long_tail(book, MOST_LINES)
    piles: dict[str, list[Oddity]] = {}
    for odd in tail:
        piles.setdefault(odd.whose, []).append(odd)
    hands: list[list[list[Oddity]]] = [[] for _ in range(0, len(tail), BATCH)]
    for pile in piles.values():
        min(hands, key=lambda hand: sum(map(len, hand))).append(sorted(pile, key=_date))
    in_order = (sorted(hand, key=lambda pile: _date(pile[0])) for hand in hands if hand)
    return [[odd for pile in hand for odd in pile] for hand in in_order]


def _date(odd: Oddity) -> int:
    return odd.rows[0]  # row ids run in order of date


def sweep(
    book: Book,
    batch: Sequence[Oddity],
    briefing: Briefing,
    conversation: Conversation,
    saved: "Checkpoints | None" = None,
) -> list[Lead]:
    """Raises `ModelFault`."""
    heading = "\n".join([setting(book, briefing.focus), *survey_lines(briefing.notes)])
    lines = dict(enumerate(batch, start=1))
    listed = "\n".join(f"{number}. {odd.line}" for number, odd in lines.items())

    def objections(answer: Picks) -> list[str]:
        unknown = [str(pick.number) for pick in answer.picks if pick.number not in lines]
        return [f"The list has no number {', '.join(unknown)}."] if unknown else []

    task = Task(
        Toolbox(book, offered=()),
        conversation,
        Evidence(),
        opening=f"{heading}\n\n{listed}",
        purpose="sweep",
        instructions=prompt_for("sweep", {book.kind}, most=MOST_PICKS),
        shape=Picks,
        objections=objections,
        max_tokens=800,
    )
    picks = {pick.number: pick for pick in task.outcome(saved).answer.picks}
    best = sorted(picks.values(), key=lambda pick: -pick.probability)[:MOST_PICKS]
    evidence = Evidence()
    evidence.add(f"{heading}\n{listed}")
    return [_lead(pick, lines[pick.number], evidence) for pick in best]


def _lead(pick: Pick, odd: Oddity, evidence: Evidence) -> Lead:
    """A reason with an invented figure is dropped, though the pick stands."""
    is_sound = pick.why and not evidence.objections([pick.why])
    return Lead(
        title=odd.title,
        reason=pick.why if is_sound else "The model picked this from the book's rarest rows.",
        rows=list(odd.rows),
        probability=pick.probability,
    )
