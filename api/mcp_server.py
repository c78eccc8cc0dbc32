"""An open book as an MCP server. Every tool only reads, so none can record a decision."""

from importlib.metadata import version
from typing import Any

import anyio
from anyio.to_thread import run_sync
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ..agent.chat.finding_tools import FindingTools
from ..agent.llm.messages import Call
from ..agent.toolbox.calls import Toolbox
from ..agent.toolbox.profile import outline
from ..agent.verify.evidence import Evidence
from ..ledger.file_names import short_names
from ..prompts import prompt
from .session import Session

ROOM = 20_000  # characters in one result; an assistant's context is far larger than a case's
FINDINGS_LISTED = 25


def server_for(session: Session) -> Server[Any]:
    findings = FindingTools(session, session.criteria, FINDINGS_LISTED)
    toolbox = Toolbox(session.book, session.criteria, further=[findings.reader])
    about = outline(session.book)
    reads_only = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
    tools = [
        types.Tool(
            name=name,
            # Not every client shows its model the server's instructions.
            description=f"{purpose}\n{about}" if name == "sql" else purpose,
            input_schema=schema,
            annotations=reads_only,
        )
        for name, purpose, schema in toolbox.declared
    ]
    one_at_a_time = anyio.CapacityLimiter(1)

    async def list_tools(_context: Any, _params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(_context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        call = Call(id="", name=params.name, arguments=params.arguments or {})
        return await run_sync(_answer, toolbox, call, limiter=one_at_a_time)

    return Server(
        "crossfoot",
        version=version("crossfoot"),
        instructions=prompt("mcp", book=about),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _answer(toolbox: Toolbox, call: Call) -> types.CallToolResult:
    shown, book = Evidence(), toolbox.book
    outcome = toolbox.run(call, shown, ROOM)
    names = short_names(source.file for source in book.sources)
    places = [
        f"{row.row_id} is {names.get(row.file, row.file)}{f' [{row.sheet}]' if row.sheet else ''}"
        f":{row.line}"
        for row in book.rows(sorted(shown.rows), "row_id, file, sheet, line")
    ]
    legend = f"\nThe file and line of each row_id: {'; '.join(places)}" if places else ""
    text = types.TextContent(text=outcome.text + legend)
    return types.CallToolResult(content=[text], is_error=outcome.result is None)


def serve(session: Session) -> None:
    """Over standard input and output, until the client hangs up."""

    async def run() -> None:
        server = server_for(session)
        async with stdio_server() as streams:
            await server.run(*streams, server.create_initialization_options())

    anyio.run(run)
