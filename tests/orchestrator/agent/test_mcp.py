"""`biomefleet mcp`, through the SDK's own client."""

import base64
import io
import json
import os
import sys

from mcp import Client, StdioServerParameters
from PIL import Image

from policies.skills.table import SKILLS


async def test_a_client_gets_a_stone_pickaxe_and_a_picture():
    flags = ["-m", "orchestrator", "mcp", "--view-distance", "3", "--bots", "2"]
    server = StdioServerParameters(command=sys.executable, args=flags, env=dict(os.environ))
    notes = []

    async def on_progress(_number, _total, text):
        notes.append(text)

    async with Client(server) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools.keys() >= {*SKILLS, "state", "camera"}
        assert tools["craft"].input_schema["required"] == ["item"]

        wanted = {"item": "stone pickaxe", "bot": "bot1"}
        made = await client.call_tool("craft", wanted, progress_callback=on_progress)
        assert json.loads(made.content[0].text)["inventory"]["stone_pickaxe"] == 1
        assert any("wooden_pickaxe" in note for note in notes)
        assert "1 stone_pickaxe" in (await client.call_tool("state")).content[0].text

        [picture] = (await client.call_tool("camera")).content
        image = Image.open(io.BytesIO(base64.b64decode(picture.data)))
        assert image.size == (640, 360)
        assert len(image.getcolors(2**24)) > 500

        for tool, given, cause in [
            ("craft", {"item": "pickax3"}, "unknown item"),
            ("build", {"structure": "/etc/house.nbt"}, "files cannot be read"),
            ("attack", {"target": "pig"}, "no pig"),
            ("state", {"bot": "Zed"}, "there is no bot"),
        ]:
            refused = await client.call_tool(tool, given)
            assert refused.is_error
            assert cause in refused.content[0].text
