"""Have a model review the top findings, several at a time, and put its verdicts on the list."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field

from ...findings import Finding, Hit, RowRef, Step
from ...findings.ranking.rank import rank
from ...ledger import Book
from ..context import Context
from ..llm.conversation import Conversations
from ..llm.messages import ModelFault
from ..toolbox.calls import Toolbox
from ..verify.citations import cite_lines
from .conclusion import Conclusion, Raised
from .investigation import SILENT, Case, Investigator

RAISED_CHANCE = 1e-3  # worth a look; no habit was measured
MOST_REASONS = 5
LABEL = "Review: "  # sets the model's reasons apart from those of the checks


@dataclass(frozen=True)
class Review:
    conclusion: Conclusion | None = None
    steps: list[Step] = field(default_factory=list[Step])
    fault: str | None = None  # why there is no conclusion, or what went wrong on the way to it


def review_cases(
    book: Book, cases: Sequence[Finding], context: Context, talks: Conversations
) -> dict[str, Review]:
    toolbox = Toolbox(book, context.criteria)
    reviews: dict[str, Review] = {}
    pool = ThreadPoolExecutor(context.limits.parallel)
    try:
        started = {pool.submit(_review, case, toolbox, context, talks): case.id for case in cases}
        context.progress(f"Reviewing {len(cases)} cases with {talks.model.name}")
        for done in as_completed(started):
            reviews[started[done]] = done.result()
            context.progress(f"Reviewed {len(reviews)} of {len(cases)} cases")
    except BaseException:  # Ctrl-C: the other cases must stop too
        talks.budget.halt(ModelFault("budget", "the audit was interrupted"))
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    return {case.id: reviews[case.id] for case in cases}


def _review(finding: Finding, toolbox: Toolbox, context: Context, talks: Conversations) -> Review:
    conversation = talks.start(finding.id)
    case = Case(finding.row_ids, finding.title, finding.reasons, finding.innocent_explanation)
    try:
        inquiry = Investigator(case, toolbox, conversation, context.focus).run()
    except ModelFault as fault:
        return Review(fault=str(fault))
    except Exception as error:  # whatever a reply sets off, it must not cost the other findings
        conversation.trace.note("fault", fault=repr(error))
        return Review(fault=f"the review failed with {type(error).__name__}")
    if inquiry.stumble != SILENT:  # which may have been the server's doing, so is tried again
        conversation.trace.finish()
    fault = f"the model {inquiry.stumble}" if inquiry.stumble else None
    return Review(inquiry.conclusion, inquiry.steps, fault)


def with_review(book: Book, finding: Finding, review: Review, model: str) -> Finding:
    conclusion = review.conclusion
    if conclusion is None:
        return finding.model_copy(update={"review": f"Not reviewed: {review.fault}."})
    reasons = [cite_lines(book, reason) for reason in conclusion.reasons[:MOST_REASONS] if reason]
    labelled = [LABEL + reason for reason in reasons]
    update = {
        "verdict": conclusion.verdict,
        "confidence": conclusion.confidence,
        "review": f"Reviewed by {model}" + (f", though {review.fault}." if review.fault else "."),
        "reasons": finding.reasons + labelled,
        "next_step": cite_lines(book, conclusion.next_step) or finding.next_step,
        "steps": review.steps,
        "cited": [
            RowRef(**row._asdict())
            for row in book.rows(conclusion.cited, "file, sheet, line, row_id")
        ],
    }
    if conclusion.verdict == "explained":
        update |= {"priority": "low", "reasons": labelled + finding.reasons}
    return finding.model_copy(update=update)


def raised_finding(book: Book, raised: Raised, context: Context, remark: str) -> Finding:
    rows = tuple(dict.fromkeys(raised.rows))
    [first] = book.rows(rows[:1], "amount, currency, party")
    hit = Hit(
        rows=rows,
        chance=RAISED_CHANCE,
        title=cite_lines(book, raised.title),
        reasons=(cite_lines(book, raised.reason),),
        exposure=abs(first.amount) if len(rows) == 1 and first.amount else None,
        currency=first.currency,
        subject=first.party,
        at_least="medium",
        at_most="medium",
        check="model",
        innocent_explanation="No check flagged these rows, and the model may have misread them.",
        next_step="Read the rows, and ask for the documents behind them.",
    )
    [finding], _ = rank(book, [hit], context.criteria)
    return finding.model_copy(update={"verdict": "unclear", "review": remark})
