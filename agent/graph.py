"""The audit: profile, plan, screen, investigate, write, verify.

With no model the same graph runs its standard plan. With one, a fault at any step becomes a
problem in the report, and the findings of the checks stand.
"""

from collections import Counter
from itertools import islice
from typing import Any

from ..findings import Audit, CheckRun, Exhibit, Finding, Hit, ModelUse
from ..findings.ranking.rank import rank, with_new
from ..findings.wording import count
from ..ledger import Book
from ..tools import all_checks, run_check
from .case.review import raised_finding, review_cases, with_review
from .context import Context
from .llm.conversation import Conversations
from .llm.messages import ModelFault
from .llm.privacy import forbid_tracing
from .overview.planning import draw_up, follow
from .overview.profile import profile
from .overview.summary import summarise, tally
from .state import State

Update = dict[str, Any]


def run_audit(book: Book, context: Context) -> Audit:
    forbid_tracing()
    from langgraph.graph import START, StateGraph

    auditor = Auditor(book, context)
    graph = StateGraph(State).add_sequence(
        [
            auditor.profile,
            auditor.plan,
            auditor.screen,
            auditor.investigate,
            auditor.write,
            auditor.verify,
        ]
    )
    graph.add_edge(START, "profile")
    state = State(**graph.compile(checkpointer=False).invoke(State()))
    return Audit(
        kind=book.kind,
        sources=book.sources,
        unread=book.failures,
        notes=book.notes,
        model=auditor.model_use(),
        plan=state.plan,
        summary=state.summary,
        checks=state.checks,
        problems=_rejected_entries(book) + state.problems,
        left_out=state.left_out,
        findings=state.findings,
        overview=[*state.overview],
    )


def _rejected_entries(book: Book) -> list[str]:
    return [
        f"{source.file} has {count(source.rejected, 'error')}, so some of it was not audited."
        for source in book.sources
        if source.rejected
    ]


class Auditor:
    """The nodes of the graph."""

    def __init__(self, book: Book, context: Context):
        self.book, self.context = book, context
        self.checks = [c for c in all_checks() if not context.only or c.name in context.only]
        self.talks = context.model and Conversations(context.model, context.limits, context.folder)

    def profile(self, state: State) -> Update:
        return {"profile": profile(self.book, self.context.focus)} if self.talks else {}

    def plan(self, state: State) -> Update:
        allowed = [check for check in self.checks if not check.unmet(self.book)]
        names = ", ".join(check.name for check in allowed) or "none"
        lines = [f"Run the standard checks that this book allows: {names}."]
        if not self.talks or not allowed:
            unused = ["The focus was not followed, since that takes a model."]
            return {"plan": lines + unused * bool(self.context.focus and not self.talks)}
        self.context.progress(f"Planning with {self.talks.model.name}")
        try:
            looks = draw_up(self.talks.start("plan"), state.profile, allowed)
        except ModelFault as fault:
            return {"plan": lines, "problems": [f"Only the standard plan was run: {fault}."]}
        return {
            "plan": lines + ["The model planned nothing further."] * (not looks),
            "looks": looks,
        }

    def screen(self, state: State) -> Update:
        runs: list[CheckRun] = []
        hits: list[Hit] = []
        overview: list[Exhibit] = []
        cut = 0
        for check in sorted(self.checks, key=lambda check: check.runs_last):
            self.context.progress(f"Checking {check.name}")
            run, result = run_check(check, self.book, self.context.criteria)
            runs.append(run)
            hits += result.hits
            overview += result.exhibits
            cut += result.left_out
        findings, left_out = rank(self.book, hits, self.context.criteria)
        failed = [f"The check {r.name} failed: {r.reason}" for r in runs if r.status == "failed"]
        followed = [follow(look, self.book, self.context.criteria) for look in state.looks]
        return {
            "plan": list(dict.fromkeys(step.line for step in followed)),
            "checks": sorted(runs, key=lambda run: run.name),
            "overview": overview,
            "findings": with_new(findings, [new for step in followed for new in step.findings]),
            "left_out": cut + left_out,
            "problems": failed + [step.line for step in followed if step.failed],
        }

    def investigate(self, state: State) -> Update:
        if not self.talks:
            return {}
        still_open = (finding for finding in state.findings if not self.context.cleared(finding))
        cases = list(islice(still_open, self.context.review))
        return {"reviews": review_cases(self.book, cases, self.context, self.talks)}

    def write(self, state: State) -> Update:
        if not self.talks:
            return {"summary": tally(self.book, state.findings)}
        findings = self._with_reviews(state, self.talks.model.name)
        update: Update = {"findings": findings, "summary": tally(self.book, findings)}
        if any(review.conclusion for review in state.reviews.values()):
            self.context.progress("Writing the summary")
            try:
                words = summarise(self.talks.start("summary"), findings)
                update["summary"] += f" In its words: {words}"
            except ModelFault as fault:
                update["problems"] = [f"The model wrote no summary: {fault}."]
        return update

    def verify(self, state: State) -> Update:
        """Each answer was checked as it came. Here every case is accounted for."""
        outcomes = Counter(
            (review.conclusion is not None, review.fault)
            for review in state.reviews.values()
            if review.fault
        )
        problems = [
            f"{number} of {count(len(state.reviews), 'case')} "
            f"{'concluded on little evidence' if has_verdict else 'not reviewed'}: {fault}."
            for (has_verdict, fault), number in outcomes.items()
        ]
        unsaved = {talk.trace.failure for talk in self.talks.started} if self.talks else set()
        return {"problems": problems + sorted(filter(None, unsaved))}

    def model_use(self) -> ModelUse | None:
        return self.talks and ModelUse(
            name=self.talks.model.name,
            host=self.talks.model.host,
            requests=self.talks.budget.requests,
            input_tokens=self.talks.budget.input_tokens,
            output_tokens=self.talks.budget.output_tokens,
        )

    def _with_reviews(self, state: State, model: str) -> list[Finding]:
        findings = [
            with_review(self.book, finding, state.reviews[finding.id], model)
            if finding.id in state.reviews
            else finding
            for finding in state.findings
        ]
        raised = [
            raised_finding(
                self.book, new, self.context, f"Raised by {model} while reviewing {case}."
            )
            for case, review in state.reviews.items()
            for new in (review.conclusion.new_findings if review.conclusion else [])
        ]
        return sorted(with_new(findings, raised), key=lambda f: f.verdict == "explained")
