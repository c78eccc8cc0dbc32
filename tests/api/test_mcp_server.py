import re
import sys

import anyio
from mcp import Client, StdioServerParameters

from crossfoot.tools import find_tool


def test_the_official_client_can_read_everything_and_decide_nothing(paid_twice_file, model_server):
    folder, model = paid_twice_file.parent, model_server()
    code = "from crossfoot.cli.mcp import mcp; mcp()"
    command = StdioServerParameters(
        command=sys.executable,
        args=["-c", code, "book.csv", "--only", "duplicates"],
        cwd=folder,
        env={"CROSSFOOT_MODEL": "m", "OPENAI_BASE_URL": model.url},
    )

    async def use():
        async with Client(command) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result
                return result.content[0].text

            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert all(tool.annotations.read_only_hint for tool in tools.values())
            assert tools["duplicates"].description == find_tool("duplicates").purpose
            assert "unit" in tools["duplicates"].input_schema["properties"]
            assert "unbalanced" not in tools and "add_to_report" not in tools

            [first] = re.findall(r"F-\w+", await call("findings", vendor="alder"))
            shown = await call("findings", id=first)
            assert "INV-88417" in shown and "is book.csv:3" in shown
            assert "16840.20" in await call(
                "sql", query="SELECT sum(amount) FROM lines WHERE line < 4"
            )
            assert "Flagged: 1" in await call("duplicates", unit="Parks")
            assert "SELECT" in await call("sql", fails=True, query="DROP TABLE lines")
            assert "no such tool" in await call("clear", fails=True, id=first)

    anyio.run(use)
    assert model.requests == [] and [path.name for path in folder.iterdir()] == ["book.csv"]
