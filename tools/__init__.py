"""Deterministic analysis of a `Book`."""

from .contract import Options, Result, Tool, ToolError
from .registry import all_checks, all_tools, find_tool
from .screening import run_check
from .slices import Slice

__all__ = [
    "Options",
    "Result",
    "Slice",
    "Tool",
    "ToolError",
    "all_checks",
    "all_tools",
    "find_tool",
    "run_check",
]
