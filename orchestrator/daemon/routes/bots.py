"""Routes that spawn, command and remove persistent bots."""

from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

from aiohttp import web
from pydantic import ValidationError

from orchestrator.agent.bot_registry import BotRegistry
from orchestrator.agent.persistent_bot import PersistentBot
from orchestrator.agent.teleop import Keys
from orchestrator.agent.tell_options import checked_words
from orchestrator.base.errors import UserError, first_problem
from orchestrator.daemon.refusal import RefusalError
from orchestrator.daemon.service import SERVICE
from orchestrator.wire.message import Message

BodyT = TypeVar("BodyT", bound=Message)

_PICTURE_PIXELS = 384, 216

routes = web.RouteTableDef()
configuring = web.RouteTableDef()
"""Options name files, and the server that is sent a key, so these need the token."""


class _Spawn(Message):
    beside: str | None = None


class _SpawnWithOptions(_Spawn):
    options: dict[str, Any] = {}  # noqa: RUF012
    folder: Path = Path()
    """Where the options' relative paths start."""


class _Tell(Message):
    words: str


@routes.get("/api/bots")
async def listing(request: web.Request) -> web.Response:
    registry = await _registry(request)
    bots = list(map(registry.summary, registry.bots))
    return web.json_response({"bots": bots, "has_model": registry.has_model})


@routes.post("/api/bots/{name}")
async def spawn(request: web.Request) -> web.Response:
    return await _spawn(request, _SpawnWithOptions(beside=(await _body(request, _Spawn)).beside))


@configuring.post("/api/bots/{name}/keep")
async def find_or_spawn(request: web.Request) -> web.Response:
    return await _spawn(request, await _body(request, _SpawnWithOptions))


@routes.post("/api/bots/{name}/remove")
async def remove(request: web.Request) -> web.Response:
    await (await _registry(request)).remove(request.match_info["name"])
    return web.json_response({})


@routes.post("/api/bots/{name}/orders")
async def tell(request: web.Request) -> web.Response:
    words = checked_words((await _body(request, _Tell)).words)
    bot = await (await _registry(request)).ready(request.match_info["name"])
    return web.json_response(text=bot.shown(await bot.tell(words)).model_dump_json())


@routes.get(r"/api/bots/{name}/orders/{id:\d{1,9}}")
async def order(request: web.Request) -> web.Response:
    for each in (bot := await _bot(request)).orders:
        if each.id == int(request.match_info["id"]):
            return web.json_response(text=bot.shown(each).model_dump_json())
    raise RefusalError(HTTPStatus.NOT_FOUND, "that bot has no such order among its latest")


@routes.post("/api/bots/{name}/{verb:stop|take-over|hand-back}")
async def control(request: web.Request) -> web.Response:
    bot = await _bot(request)
    verbs = {"stop": bot.stop, "take-over": bot.take_over, "hand-back": bot.hand_back}
    await verbs[request.match_info["verb"]]()
    return web.json_response(bot.summary())


@routes.post("/api/bots/{name}/keys")
async def press(request: web.Request) -> web.Response:
    keys = await _body(request, Keys)
    if teleop := (await _bot(request)).teleop:
        teleop.press(keys)
    return web.json_response({"steering": teleop is not None})


@routes.get("/api/bots/{name}/view")
async def view(request: web.Request) -> web.Response:
    if (bot := await _bot(request)).lost:
        return web.Response(status=HTTPStatus.NO_CONTENT)
    return web.Response(body=await bot.eyes.jpeg(*_PICTURE_PIXELS), content_type="image/jpeg")


async def _spawn(request: web.Request, body: _SpawnWithOptions) -> web.Response:
    registry, name = await _registry(request), request.match_info["name"]
    bot, spawned = await registry.find_or_spawn(name, body.options, body.beside, body.folder)
    return web.json_response(registry.summary(bot) | {"spawned": spawned})


async def _registry(request: web.Request) -> BotRegistry:
    if not (registry := request.app[SERVICE].registry):
        raise RefusalError(HTTPStatus.CONFLICT, "only biomefleet serve keeps bots")
    await registry.restored()
    return registry


async def _bot(request: web.Request) -> PersistentBot:
    return (await _registry(request)).named(request.match_info["name"])


async def _body(request: web.Request, kind: type[BodyT]) -> BodyT:
    try:
        return kind.model_validate_json(await request.read() or b"{}")
    except ValidationError as error:
        raise UserError(f"the body is not valid: {first_problem(error).lstrip(': ')}") from None
