"""Draw a sample into a folder, or evaluate the one that is there."""

import secrets
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from pydantic import BaseModel, Field

from ..findings.atomic import replace_files
from ..findings.models.sample import Method, Sample, SamplePlan
from ..ledger import Book
from ..report.outputs import check_folder
from ..report.workbook.sample_workbook import render_sample
from ..report.workbook.seals import is_edited, sealed
from ..tools import ToolError
from ..tools.sampling.drawing import draw
from ..tools.sampling.evaluation import evaluate
from .sample_edits import read_sample
from .setting_types import Money
from .settings import SettingsError, validated

FORM, RESULT = "sample.xlsx", "sample-result.xlsx"
MOST_EXPECTED = Decimal("0.9")  # of the tolerable misstatement


class SampleOptions(BaseModel):
    expected: Money = Decimal(0)
    confidence: float = Field(default=0.95, ge=0.5, le=0.999)
    method: Method = "monetary"
    seed: int | None = Field(default=None, ge=0, lt=2**63)
    credits: bool = False
    account: str | None = None
    currency: str | None = None


@dataclass(frozen=True)
class Sampled:
    sample: Sample
    workbook: Path  # the one to open next


def sample_options(materiality: Decimal, **given: object) -> SampleOptions:
    options = validated(
        SampleOptions, {k: v for k, v in given.items() if v is not None}, "--{flag}"
    )
    if options.expected > MOST_EXPECTED * materiality:
        raise SettingsError(
            f"--expected {options.expected}: it may be at most {MOST_EXPECTED:.0%} of "
            "--materiality, or no sample could show that the book is tolerable"
        )
    return options


def sample_into(folder: Path, book: Book, materiality: Decimal, options: SampleOptions) -> Sampled:
    """A form that was edited is only ever read."""
    check_folder(folder)
    form = folder / FORM
    earlier = read_sample(form) if form.exists() else None
    seeds = (options.seed, earlier and earlier.plan.seed, secrets.randbelow(10**6))
    seed = next(seed for seed in seeds if seed is not None)
    plan = SamplePlan(materiality=materiality, seed=seed, **options.model_dump(exclude={"seed"}))
    sample = draw(book, plan)
    if earlier and is_edited(form):
        _require_same(form, earlier, sample)
        evaluated = earlier.model_copy(update={"evaluation": evaluate(earlier)})
        replace_files({folder / RESULT: render_sample(evaluated, book.sources)})
        return Sampled(evaluated, folder / RESULT)
    if sample != earlier:
        content = render_sample(sample, book.sources)
        folder.mkdir(parents=True, exist_ok=True)
        replace_files(sealed(form, content))
    return Sampled(sample, form)


def _require_same(form: Path, earlier: Sample, now: Sample) -> None:
    changes = [
        f"--{name} was {'not given' if value is None or value is False else value}"
        for name, value in earlier.plan
        if value != getattr(now.plan, name)
    ]
    if not changes and earlier.population != now.population:
        changes = [f"its population had {earlier.population.rows:,} rows and another total"]
    if changes:
        raise ToolError(
            f"{form} holds your work on another sample ({'; '.join(changes)}), and was left as it "
            "is. Give the same files and options to evaluate it, or another --out for a new sample"
        )
