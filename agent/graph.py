"""The audit: the checks, and then a model's survey, sweep, cases and summary."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TYPE_CHECKING, Any

from ..findings import Audit
from ..ledger import Book
from .context import Context
from .llm.messages import ModelFault
from .llm.privacy import forbid_tracing
from .screening import screen

if TYPE_CHECKING:
    from .auditor import Auditor


def run_audit(book: Book, context: Context, screened: Audit | None = None) -> Audit:
    """`screened` holds the checks' findings, where they have run already."""
    screened = screened or screen(book, context)
    if context.model is None:  # which spares a small audit the import of LangGraph
        return screened
    forbid_tracing()
    from .auditor import Auditor
    from .state import State

    start = State(screened.findings, plan=screened.plan, problems=screened.problems)
    steps = 10 + 2 * context.review  # a wave takes two, and may hold a single case
    config = {"max_concurrency": context.limits.parallel, "recursion_limit": steps}
    auditor = Auditor(book, screened, context.model, context)
    # LangGraph waits for its running nodes before it lets Ctrl-C through, so it runs aside.
    with closing(auditor), ThreadPoolExecutor(1) as aside:
        try:
            end = aside.submit(_graph(auditor).invoke, start, config).result()
        except BaseException:
            auditor.talks.budget.halt(ModelFault("budget", "the audit was interrupted"))
            raise
    return auditor.audit(State(**end))


def _graph(auditor: "Auditor") -> Any:
    from langgraph.graph import START, StateGraph

    from .state import State

    graph: Any = StateGraph(State)
    graph.add_sequence([auditor.survey, auditor.deal]).add_edge(START, "survey")
    for node in (auditor.sweep, auditor.gather, auditor.case, auditor.write):
        graph.add_node(node)
    graph.add_conditional_edges("deal", auditor.to_sweep)
    graph.add_edge("sweep", "gather")
    graph.add_conditional_edges("gather", auditor.to_cases)
    graph.add_edge("case", "gather")
    return graph.compile()
