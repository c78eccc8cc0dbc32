"""What is fixed before an audit starts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..findings import Criteria, Finding
from .llm.budget import Limits
from .llm.model import Model


@dataclass(frozen=True)
class Context:
    criteria: Criteria = field(default_factory=Criteria)
    only: tuple[str, ...] = ()  # names of checks; empty means all
    model: Model | None = None
    focus: str = ""
    review: int = 25  # the most cases
    sweep: bool = False
    limits: Limits = field(default_factory=Limits)
    folder: Path | None = None  # where the trace and finished reviews are kept
    progress: Callable[[str], None] = lambda _message: None
    cleared: Callable[[Finding], bool] = lambda _finding: False
