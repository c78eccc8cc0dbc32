"""The nodes of the audit's graph. A fault in any becomes a problem in the report."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

from langgraph.types import Send

from ..findings import Audit, Finding, ModelUse
from ..findings.wording import count
from ..ledger import Book
from .case.investigation import Briefing, Case, Review, investigate
from .case.leads import Lead, as_findings, queue, with_leads
from .case.verdicts import ranked, with_review
from .context import Context
from .llm.conversation import Conversations
from .llm.messages import ModelFault
from .llm.model import Model
from .loop.checkpoints import Checkpoints
from .overview.long_tail import Oddity
from .overview.summary import summarise
from .overview.survey import survey
from .overview.sweep import batches, sweep
from .screening import tally
from .state import State
from .toolbox.calls import Toolbox
from .verify.citations import cite_lines

# Cases go in waves, so that what one wave raises can be taken up by the next. A wave's size never
# depends on `--review`, so a higher cap takes the same cases and then more.
LEAST_WAVE = 6

Update = dict[str, Any]


@dataclass(frozen=True)
class SweepOrder:
    number: int
    batch: list[Oddity]
    briefing: Briefing


@dataclass(frozen=True)
class CaseOrder:
    finding: Finding
    briefing: Briefing


class Auditor:
    def __init__(self, book: Book, screened: Audit, model: Model, context: Context):
        self.book, self.screened, self.model, self.context = book, screened, model, context
        self.talks = Conversations(model, context.limits, context.folder)
        self.toolbox = Toolbox(book, context.criteria)
        folder = context.folder
        self.saved = Checkpoints(folder, book, context.criteria, model) if folder else None
        self.batches: list[list[Oddity]] = []

    def survey(self, state: State) -> Update:
        self.context.progress(f"Surveying the book with {self.model.name}")
        toolbox = Toolbox(self.book, self.context.criteria, slow=False)
        runs, talk = self.screened.checks, self.talks.start("survey")
        try:
            found = survey(toolbox, runs, self.context.focus, talk, self.saved)
            leads = self._raised(found.findings, "in its survey")
        except Exception as error:
            return {"problems": [f"The book was not surveyed: {_cause(error)}."]}
        notes = [f"The survey noted: {cite_lines(self.book, note)}" for note in found.notes]
        return {
            "notes": found.notes,
            "plan": notes or ["The survey noted nothing."],
            "leads": leads,
        }

    def deal(self, state: State) -> Update:
        """Cut the long tail into the sweep's batches."""
        if not self.context.sweep:
            return {}
        try:
            self.batches = batches(self.book)
        except Exception as error:
            return {"problems": [f"The book was not swept: {_cause(error)}."]}
        if not self.batches:
            return {"plan": ["Nothing was swept, since the book has no vendors or descriptions."]}
        groups = count(sum(map(len, self.batches)), "rarest group")
        return {"plan": [f"Sweep the book's {groups} of rows."]}

    def to_sweep(self, state: State) -> list[Send] | str:
        briefing = self._briefing(state)
        orders = [SweepOrder(n, batch, briefing) for n, batch in enumerate(self.batches, start=1)]
        return [Send("sweep", order) for order in orders] or "gather"

    def sweep(self, state: SweepOrder) -> Update:
        self.context.progress(f"Sweeping batch {state.number} of {len(self.batches)}")
        talk = self.talks.start(f"sweep-{state.number}")
        try:
            leads = sweep(self.book, state.batch, state.briefing, talk, self.saved)
            return {"leads": self._raised(leads, "in its sweep")}
        except Exception as error:
            return {"sweep_faults": [_cause(error)]}

    def gather(self, state: State) -> Update:
        findings = with_leads(state.findings, state.leads[state.leads_listed :], state.reviews)
        return {"findings": findings, "leads_listed": len(state.leads)}

    def to_cases(self, state: State) -> list[Send] | str:
        done, context = len(state.reviews), self.context
        waiting = queue(state.findings, state.reviews, context.cleared)
        size = min(max(LEAST_WAVE, 2 * context.limits.parallel), context.review - done)
        wave = [CaseOrder(finding, self._briefing(state)) for finding in islice(waiting, size)]
        if wave:
            context.progress(f"Reviewing cases {done + 1} to {done + len(wave)}")
        return [Send("case", order) for order in wave] or "write"

    def case(self, state: CaseOrder) -> Update:
        finding, talk = state.finding, self.talks.start(state.finding.id)
        try:
            review = investigate(Case.of(finding), self.toolbox, talk, state.briefing, self.saved)
            raised = review.conclusion.new_findings if review.conclusion else []
            leads = self._raised(raised, f"while reviewing {finding.id}")
        except Exception as error:
            return {"reviews": {finding.id: Review(fault=_cause(error))}}
        return {"reviews": {finding.id: review}, "leads": leads}

    def write(self, state: State) -> Update:
        reviewed = [
            with_review(self.book, finding, state.reviews[finding.id], self.model.name)
            if finding.id in state.reviews
            else finding
            for finding in state.findings
        ]
        findings = ranked(reviewed, self.context.criteria)
        summary = tally(self.book, findings, self.screened.left_out)
        problems = self._unfinished(state)
        if any(review.conclusion for review in state.reviews.values()):
            self.context.progress("Writing the summary")
            still_open = [finding for finding in findings if not self.context.cleared(finding)]
            talk = self.talks.start("summary")
            try:
                words = summarise(self.book, still_open, state.notes, talk, self.saved)
                summary += f" In its words: {words}"
            except Exception as error:
                problems.insert(0, f"The model wrote no summary: {_cause(error)}.")
        return {"findings": findings, "summary": summary, "problems": problems + self._unsaved()}

    def audit(self, state: State) -> Audit:
        budget = self.talks.budget
        use = ModelUse(
            name=self.model.name,
            host=self.model.host,
            requests=budget.requests,
            input_tokens=budget.input_tokens,
            output_tokens=budget.output_tokens,
        )
        done = ("findings", "plan", "summary", "problems")
        update = {name: getattr(state, name) for name in done}
        return self.screened.model_copy(update=update | {"model": use})

    def close(self) -> None:
        if self.saved:
            self.saved.conn.close()

    def _briefing(self, state: State) -> Briefing:
        return Briefing(self.context.focus, tuple(state.notes))

    def _raised(self, leads: list[Lead], when: str) -> list[Finding]:
        by = f"Raised by {self.model.name} {when}, and not investigated."
        return as_findings(self.book, leads, self.context.criteria, by)

    def _unfinished(self, state: State) -> list[str]:
        swept = count(len(self.batches), "batch", "batches")
        problems = [
            f"{number} of {swept} not swept: {fault}."
            for fault, number in Counter(state.sweep_faults).items()
        ]
        outcomes = Counter(
            (review.conclusion is not None, review.fault)
            for review in state.reviews.values()
            if review.fault
        )
        return problems + [
            f"{number} of {count(len(state.reviews), 'case')} "
            f"{'concluded on little evidence' if has_verdict else 'not reviewed'}: {fault}."
            for (has_verdict, fault), number in outcomes.items()
        ]

    def _unsaved(self) -> list[str]:
        failures = sorted({talk.trace.failure for talk in self.talks.started if talk.trace.failure})
        if self.saved and self.saved.failure:
            failures.append(self.saved.failure)
        return failures


def _cause(error: Exception) -> str:
    """Whatever a reply sets off, it must not cost the findings."""
    return str(error) if isinstance(error, ModelFault) else f"it failed with {type(error).__name__}"
