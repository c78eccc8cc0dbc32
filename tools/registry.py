"""Find every declared tool, so that adding one is adding a file."""

import importlib
import pkgutil
from functools import cache

from .contract import DECLARED, Tool, ToolError


@cache
def all_tools() -> tuple[Tool, ...]:
    for folder in ("checks", "lookups"):
        package = importlib.import_module(f"{__package__}.{folder}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    return tuple(DECLARED[name] for name in sorted(DECLARED))


def all_checks() -> list[Tool]:
    return [tool for tool in all_tools() if tool.is_check]


def find_tool(name: str) -> Tool:
    tools = {tool.name: tool for tool in all_tools()}
    for tool in tools.values():
        if name in tool.aliases:
            return tool
    if name not in tools:
        raise ToolError(f"there is no tool called {name!r}; choose from {', '.join(tools)}")
    return tools[name]
