"""A test that the auditor wrote."""

from pydantic import BaseModel, Field

from .finding import Priority


class Rule(BaseModel, frozen=True, extra="forbid"):
    name: str = Field(pattern=r"^\w[\w-]*$")
    title: str = Field(min_length=1)
    sql: str
    priority: Priority = "medium"
    source: str = ""  # the document and clause that it tests
    needs: tuple[str, ...] = ()  # as a check's; without them it is skipped, and does not fail
