"""The audit: profile, plan, screen, investigate, write, verify."""

from ..findings import Audit
from ..findings.ranking import rank
from ..findings.wording import count
from ..ledger import Book
from ..tools import all_checks, run_check
from .context import Context
from .privacy import forbid_tracing
from .state import State


def run_audit(book: Book, context: Context) -> Audit:
    forbid_tracing()
    from langgraph.graph import START, StateGraph

    chosen = [c for c in all_checks() if not context.only or c.name in context.only]

    def plan(state: State):
        names = ", ".join(check.name for check in chosen if not check.unmet(book))
        return {"plan": [f"Run the standard checks that this book allows: {names}."]}

    def screen(state: State):
        runs, hits, overview, cut = [], [], [], 0
        for check in chosen:
            context.progress(f"Checking {check.name}")
            run, result = run_check(check, book, context.criteria)
            runs.append(run)
            hits += result.hits
            overview += result.exhibits
            cut += result.left_out
        findings, left_out = rank(book, hits, context.criteria)
        failed = [f"The check {r.name} failed: {r.reason}" for r in runs if r.status == "failed"]
        return {
            "checks": runs,
            "overview": overview,
            "findings": findings,
            "left_out": cut + left_out,
            "problems": failed,
        }

    def write(state: State):
        found = count(len(state.findings), "finding")
        return {"summary": f"{found} in {count(book.size, 'row')}. No model reviewed them."}

    graph = StateGraph(State).add_sequence([plan, screen, write]).add_edge(START, "plan")
    state = State(**graph.compile().invoke(State(book)))
    return Audit(
        kind=book.kind,
        sources=book.sources,
        unread=book.failures,
        notes=book.notes,
        plan=state.plan,
        summary=state.summary,
        checks=state.checks,
        problems=state.problems,
        left_out=state.left_out,
        findings=state.findings,
        overview=[*state.overview],
    )
