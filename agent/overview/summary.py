"""The audit in a few sentences: the counts from code, and what matters most from the model."""

from collections import Counter

from pydantic import BaseModel

from ...findings import Finding
from ...findings.wording import count, money
from ...ledger import Book
from ...prompts import prompt
from ..case.conclusion import Prose
from ..case.review import LABEL
from ..llm.conversation import Conversation
from ..llm.messages import system, user
from ..toolbox.rendering import quoted
from ..verify.evidence import Evidence

DESCRIBED = 6


class Summary(BaseModel):
    summary: Prose


def tally(book: Book, findings: list[Finding]) -> str:
    if not findings:
        return f"No findings in {count(book.size, 'row')}."
    high = sum(finding.priority == "high" for finding in findings)
    found = f"{count(len(findings), 'finding')} in {count(book.size, 'row')}"
    verdicts = Counter(f.verdict for f in findings if f.verdict != "not_reviewed")
    words = ", ".join(f"{number} {word}" for word, number in verdicts.most_common())
    reviewed = f"A model reviewed {verdicts.total()}: {words}." if verdicts else ""
    return f"{found}, {high:,} of high priority. {reviewed or 'No model reviewed them.'}"


def summarise(conversation: Conversation, findings: list[Finding]) -> str:
    reviewed = [finding for finding in findings if finding.verdict != "not_reviewed"]
    results = "\n".join(map(_describe, reviewed[:DESCRIBED]))
    evidence = Evidence()
    evidence.add(results)
    answer = conversation.structured(
        "summary",
        [system(prompt("summary")), user(results)],
        Summary,
        lambda answer: (
            evidence.objections([answer.summary]) if answer.summary else ["It is empty."]
        ),
        max_tokens=300,
    )
    conversation.trace.finish()
    return answer.summary


def _describe(finding: Finding) -> str:
    exposure = f", {money(finding.exposure, finding.currency)}" if finding.exposure else ""
    said = " ".join(text.removeprefix(LABEL) for text in finding.reasons if text.startswith(LABEL))
    return (
        f"- {finding.verdict}{exposure}: {quoted(finding.title)} "
        f"{quoted(said or finding.reasons[0], 260)} Next: {quoted(finding.next_step, 120)}"
    )
