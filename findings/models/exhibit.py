"""Plain data for a chart or a table. Tools compute it; `report/` draws it."""

from datetime import date
from typing import Literal

from pydantic import BaseModel


class Point(BaseModel):
    x: date | float
    y: float
    label: str = ""
    marked: bool = False
    group: str = ""  # a node's kind, for the legend of a graph


class Series(BaseModel):
    """Amounts over time, with the rows in question marked."""

    kind: Literal["series"] = "series"
    title: str
    points: list[Point]
    limits: list[float] = []  # approval limits, drawn as lines
    note: str = ""


class Points(BaseModel):
    """A map in which nearness means likeness."""

    kind: Literal["points"] = "points"
    title: str
    points: list[Point]
    note: str = ""


class Links(BaseModel):
    """A graph, already laid out. Edges are pairs of positions in `nodes`."""

    kind: Literal["links"] = "links"
    title: str
    nodes: list[Point]
    edges: list[tuple[int, int]]
    note: str = ""


class Bars(BaseModel):
    kind: Literal["bars"] = "bars"
    title: str
    labels: list[str]
    values: list[float]
    expected: list[float] = []
    note: str = ""


Exhibit = Series | Points | Links | Bars


class Table(BaseModel):
    title: str = ""
    columns: list[str]
    rows: list[list[object]]
    truncated: bool = False  # more rows matched than are here


class Comparison(Table):
    """This period beside the last. Its first column says by what."""
