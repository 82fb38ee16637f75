"""Offers a crew's skills, state and camera to an MCP client, over stdio."""

import asyncio
import base64
import inspect
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from orchestrator.base.errors import LostError, UserError
from orchestrator.bots.crew import game_data_for
from orchestrator.bots.do_options import DoOptions
from orchestrator.bots.eyes import Eyes
from orchestrator.bots.raw_control import RawControl
from orchestrator.bots.skill_bot import SkillBot
from orchestrator.fleet import Fleet
from orchestrator.wire.raw_control import SensorOptions
from policies.llm.script_api import QUERIES, SCRIPT_SKILLS, ReturnValue
from policies.llm.world_description import describe
from policies.skills.context import Progress
from policies.skills.plan import PlanError, PlanStep, bot_index, read_task
from policies.skills.skill import Result, perform

_PICTURE_PIXELS = 640, 360
_INSTRUCTIONS = (
    "You control a Minecraft bot in survival mode. North is -z, east is +x, and y is height. "
    "craft, gather and mine get every tool and ingredient by themselves. Call state first."
)
_SENSES = {
    "state": "The bot's place, health and inventory, the time, and what it has in sight.",
    "camera": "A picture through the bot's eyes. To turn first, call look.",
}
_SKILLS = {name: kind for name, kind in SCRIPT_SKILLS.items() if name not in _SENSES}

Report = Callable[[float, None, str], Awaitable[None]]


async def serve_mcp(fleet: Fleet, options: DoOptions) -> None:
    """Serve until the client closes stdin."""
    game = await game_data_for(fleet)
    options.kit_in(game), options.mobs_in(game)  # A mistake in these ends the command at once.

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_tools(options.bot_names))

    async def call_tool(ctx: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            bots = await asyncio.shield(opening)
            return await bots.call(
                call.name, dict(call.arguments or {}), ctx.session.report_progress
            )
        except (PlanError, UserError, LostError) as error:
            return _text(str(error), failed=True)

    server = Server(
        "biomefleet", instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with AsyncExitStack() as stack:

        async def open_bots() -> _Bots:
            return _Bots((await stack.enter_async_context(options.open(fleet, game))).bots)

        # A client waits only seconds for its greeting, and a first start compiles for a minute.
        opening = asyncio.create_task(open_bots())
        try:
            async with stdio_server() as (reader, writer):
                await server.run(reader, writer, server.create_initialization_options())
        finally:
            opening.cancel()
            await asyncio.gather(opening, return_exceptions=True)


def _tools(bots: list[str]) -> list[types.Tool]:
    which = {"type": "string", "enum": bots, "description": f"by default {bots[0]}"}
    schemas: dict[str, dict[str, Any]] = {
        name: {"type": "object", "description": text} for name, text in _SENSES.items()
    }
    schemas |= {
        name: kind.model_json_schema() | {"description": inspect.getdoc(kind)}
        for name, kind in _SKILLS.items()
    }
    tools = []
    for name, schema in schemas.items():
        description, own = schema.pop("description"), dict(schema.pop("properties", {}))
        properties = own | ({"bot": which} if len(bots) > 1 else {})
        tools.append(
            types.Tool(
                name=name,
                description=" ".join(description.split()),
                input_schema=schema | {"properties": properties},
                annotations=types.ToolAnnotations(
                    read_only_hint=name in QUERIES or name in _SENSES
                ),
            )
        )
    return tools


class _Bots:
    def __init__(self, bots: list[SkillBot]) -> None:
        self._bots = bots
        self._eyes = [Eyes(bot.body.bot) for bot in bots]
        self._turns = {bot: asyncio.Lock() for bot in bots}

    async def call(self, tool: str, given: dict[str, Any], report: Report) -> types.CallToolResult:
        names = [bot.name for bot in self._bots]
        index = bot_index(given.pop("bot", None) or 0, names, tool)
        bot = self._bots[index]
        if tool == "state":
            return _text(await describe([bot, *(mate for mate in self._bots if mate is not bot)]))
        if tool == "camera":
            data = base64.b64encode(await self._eyes[index].jpeg(*_PICTURE_PIXELS)).decode()
            return types.CallToolResult(
                content=[types.ImageContent(data=data, mime_type="image/jpeg")]
            )
        step = read_task({"action": tool, "parameters": given}, bot.lore, _SKILLS, "the call")
        result = await self._perform(step, bot, report)
        value = result.value.model_dump(mode="json") if result.value else None
        outcome = {
            "ok": result.ok,
            "reason": result.reason,
            "value": value["value"] if value and isinstance(result.value, ReturnValue) else value,
            "ticks": result.ticks,
            "inventory": bot.state.inventory,
        }
        return _text(json.dumps(outcome), failed=not result.ok)

    async def _perform(self, step: PlanStep, bot: SkillBot, report: Report) -> Result:
        """Calls for one bot take turns, and a team's skill takes every bot."""
        bots = self._bots if step.skill.for_team else [bot]
        async with AsyncExitStack() as stack:
            for each in bots:
                await stack.enter_async_context(self._turns[each])
                if (await each.observe()).health <= 0:
                    await _respawn(each)
            on_progress = await stack.enter_async_context(_reporting(report))
            return (await perform(step.skill, bots, on_progress=on_progress, mates=self._bots))[0]


@asynccontextmanager
async def _reporting(report: Report) -> AsyncIterator[Callable[[Progress], None]]:
    notes: asyncio.Queue[Progress] = asyncio.Queue()

    async def send() -> None:
        number = 0
        while note := await notes.get():
            await report(number := number + 1, None, note.text)

    sending = asyncio.create_task(send())
    try:
        yield notes.put_nowait
    finally:
        sending.cancel()


async def _respawn(bot: SkillBot) -> None:
    control = RawControl(bot.body.bot)
    await control.take_control(SensorOptions())
    await control.respawn()


def _text(text: str, *, failed: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)
