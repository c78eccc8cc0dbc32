"""The templates that `report.html` and `crossfoot review` share."""

from datetime import date
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ...findings.models.exhibit import Comparison
from ...findings.wording import count
from ..wording import reading, recoveries, review_wording, statements, tallies, text
from .charts import chart

TEMPLATES = Path(__file__).with_name("templates")
LONGEST_TEXT = 2000
LONGEST_CELL = 300


def render(template: str, **context: object) -> Markup:
    usual = {"live": False, "longest_cell": LONGEST_CELL}
    return Markup(_environment().get_template(template).render(usual | context))


@cache
def asset(name: str) -> Markup:
    return Markup((TEMPLATES / name).read_text(encoding="utf-8"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    helpers = {"asset": asset, "chart": chart, "count": count, "text": text, "whole": _whole}
    helpers |= {"reading": reading, "recoveries": recoveries, "say": statements}
    helpers |= {"review": review_wording, "tallies": tallies}
    environment.globals.update(helpers)  # pyright: ignore[reportArgumentType, reportCallIssue]
    environment.tests["figure"] = text.is_number
    environment.tests["comparison"] = lambda value: isinstance(value, Comparison)  # pyright: ignore
    environment.tests["date"] = lambda value: isinstance(value, date)  # pyright: ignore
    return environment


def _shown(value: object) -> str:
    """Every value that a page prints passes through here, before it is escaped."""
    if isinstance(value, Markup):
        return value
    return text.clip(text.inert(text.display(value)), LONGEST_TEXT)


def _whole(words: str) -> Markup:
    """For text that will be edited and sent back, or searched, and so must not be cut."""
    return escape(words)
