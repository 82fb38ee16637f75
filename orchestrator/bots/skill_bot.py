"""The handle for skills: `policies.skills.protocol.Bot`, carried out by a bridge."""

import asyncio
from collections import Counter
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Collection,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field

from orchestrator.backends.console import Console
from orchestrator.base.errors import LostError, UserError
from orchestrator.base.events import Logger
from orchestrator.bots.body import BridgeBody
from orchestrator.bots.world_facts import read_world_facts
from orchestrator.wire import skills as wire
from orchestrator.wire.message import Call, ReplyT
from policies.skills.context import HaltedError
from policies.skills.game_data import GameData
from policies.skills.inventory_slots import initial_inventory
from policies.skills.plan import team_names
from policies.skills.primitives import Cell, Chat, Guarded, Primitive, Record, Travel
from policies.skills.protocol import ActionResult, Box, Entity, FoundBlock, Line, State
from policies.skills.world_facts import WorldFacts


class BotLostError(LostError, HaltedError):
    """A skill treats a lost bot as it does a dead one, so the rest of a team goes on."""


@dataclass
class KitOverflow:
    """The items of a crew's kits that do not fit in inventories, and the console to give them."""

    console: Console | None = None
    store: Counter[str] = field(default_factory=Counter)


class SkillBot:
    def __init__(
        self, body: BridgeBody, game: GameData, state: State, overflow: KitOverflow
    ) -> None:
        self.body = body
        """Its trail, and `body.bot.listen(wire.skills.Heard, ...)` for chat."""
        self.name = self._player = body.bot.name
        """Its name on the server, until `name_team` gives it another."""
        self.heard: list[Line] = []
        self.said = ""
        """Its latest line of chat."""
        self.lore = game
        self.state = state
        self.store = overflow.store
        self.workstations: dict[str, Cell] = {}
        self.after_reply: Callable[[int | None], Awaitable[None]] | None = None
        """Awaited with the tick at which an action ended, or with None after any other call."""
        self._console = overflow.console
        self._active_users = 0
        self._acting = self._attended = False
        self._team_names: dict[str, str] = {}
        self._log: Logger | None = None

    def name_team(self, team: Sequence["SkillBot"], names: Sequence[str]) -> None:
        """From now on call the team's bots, this one among them, by these names."""
        self._team_names = {bot._player: name for bot, name in zip(team, names, strict=True)}
        self.name = self._team_names[self._player]

    def join_team(self, team: Sequence["SkillBot"], log: Logger) -> None:
        """From now on call the team's bots by their index, keep chat in `heard`, and log steps.

        Names on the server are never used twice, so nothing of an episode may depend on them."""
        self.name_team(team, team_names(len(team)))
        self._log = log.bind(bot=team.index(self))
        self.body.bot.listen(wire.Heard, self._hear)
        if self.body.bot.world.setup.lockstep:
            self.body.bot.is_held_up = lambda: self._acting and any(it.is_deciding for it in team)

    def log_step(self, action: str, skill: Record, outcome: str, reason: str | None = None) -> None:
        if self._log:
            self._log.info(
                "step",
                tick=self.state.tick,
                action=action,
                parameters=skill.model_dump(mode="json", exclude_none=True),
                outcome=outcome,
                reason=reason,
                inventory=self.state.inventory,
            )

    @property
    def is_deciding(self) -> bool:
        """Whether a lockstep world is waiting for this bot's next action."""
        return self._active_users > 0 and not self._acting

    def _hear(self, heard: wire.Heard) -> None:
        player = self._team_names.get(heard.player, heard.player)
        self.heard.append(Line(player=player, text=heard.text))

    @asynccontextmanager
    async def attention(self) -> AsyncIterator[None]:
        try:
            await self._add_user()
            yield
        finally:
            await self._remove_user()

    async def attend(self, attended: bool) -> None:
        """Enter or leave `attention`, for a caller whose span of it is no block of code."""
        if attended != self._attended:
            self._attended = attended
            await (self._add_user() if attended else self._remove_user())

    async def _add_user(self) -> None:
        self._active_users += 1
        if self._active_users == 1:
            # A bot that is lost finds that out with its next call.
            with suppress(LostError):
                await self._call(wire.SetActive(bot=self._player, active=True))

    async def _remove_user(self) -> None:
        self._active_users -= 1
        if not self._active_users:
            await self.body.bot.bridge.tell(wire.SetActive(bot=self._player, active=False))

    @asynccontextmanager
    async def setting_the_pace(self) -> AsyncIterator[None]:
        """Attention during which a lockstep world waits for no other bot, as in real time."""
        async with self.attention():
            try:
                await self._call(wire.SetPace(bot=self._player, sets_pace=True))
                yield
            finally:
                await self.body.bot.bridge.tell(wire.SetPace(bot=self._player, sets_pace=False))

    async def take_kit(self, kit: Mapping[str, int]) -> None:
        if unknown := kit.keys() - self.lore.items.keys():
            raise UserError(f"the server's version has no {min(unknown)}; leave it out of the kit")
        carried = initial_inventory(kit, self.lore)
        self.store.update(Counter(kit) - Counter(carried))
        await self._command(
            f"give {self._player} minecraft:{i} {n}" for i, n in carried.items() if n
        )

    async def unpack_store(self, barrels: Mapping[Cell, Mapping[str, int]]) -> None:
        commands = []
        for (x, y, z), items in barrels.items():
            self.store -= Counter(items)
            commands.append(f"setblock {x} {y} {z} minecraft:barrel[facing=up]")
            stacks = (
                f"minecraft:{item} {min(self.lore.items[item], count - first)}"
                for item, count in items.items()
                for first in range(0, count, self.lore.items[item])
            )
            place = f"item replace block {x} {y} {z} container"
            commands += (f"{place}.{slot} with {stack}" for slot, stack in enumerate(stacks))
        await self._command(commands)

    async def _command(self, commands: Iterable[str]) -> None:
        assert self._console, "a kit needs a console"
        with _as_lost_bot():
            await self._console.run(*commands)
        await self.catch_up()

    async def act(self, action: Primitive, limit_ticks: int) -> ActionResult:
        barred = self.body.boat == "barred"
        if barred:
            action = _on_foot(action)
        request = wire.Perform(bot=self._player, action=action, limit_ticks=limit_ticks)
        try:
            self._acting = True
            with _as_lost_bot():
                acted = (await self.body.bot.call(request)).acted
        except asyncio.CancelledError:
            await self.body.bot.bridge.tell(wire.Cancel(bot=self._player))
            raise
        finally:
            self._acting = False
        if self.after_reply:
            await self.after_reply(acted.state.tick)
        self.state = acted.state
        if isinstance(action, Chat) and acted.outcome == "done":
            self.said = action.text
            if self._log:
                self._log.info("chat", tick=self.state.tick, text=action.text)
        return acted.model_copy(update={"boat": "barred"}) if barred else acted

    async def observe(self) -> State:
        self.state = (await self._call(wire.Observe(bot=self._player))).state
        return self.state

    async def catch_up(self) -> None:
        self.state = (await self._call(wire.CatchUp(bot=self._player))).state

    async def blocks(self, cells: Sequence[Cell]) -> list[str | None]:
        return (await self._call(wire.ReadBlocks(bot=self._player, cells=list(cells)))).names

    async def box(self, low: Cell, size: Cell, *, states: bool = False) -> Box:
        request = wire.ReadBox(bot=self._player, low=low, size=size, states=states)
        return (await self._call(request)).box

    async def find_blocks(
        self, names: Collection[str], radius: int, limit: int
    ) -> list[FoundBlock]:
        request = wire.FindBlocks(bot=self._player, names=list(names), radius=radius, limit=limit)
        return (await self._call(request)).found

    async def find_each_block(self, names: Collection[str], radius: int) -> dict[str, Cell]:
        request = wire.FindEachBlock(bot=self._player, names=list(names), radius=radius)
        return (await self._call(request)).cells

    async def world_facts(self) -> WorldFacts:
        with _as_lost_bot():
            return await read_world_facts(self.body.bot.world)

    async def entities(self, radius: float) -> list[Entity]:
        seen = (await self._call(wire.ListEntities(bot=self._player, radius=radius))).entities
        names = self._team_names
        return [
            each.model_copy(update={"player": names[each.player]}) if each.player in names else each
            for each in seen
        ]

    async def _call(self, request: Call[ReplyT]) -> ReplyT:
        with _as_lost_bot():
            reply = await self.body.bot.call(request)
        if self.after_reply:
            await self.after_reply(None)
        return reply


def _on_foot(action: Primitive) -> Primitive:
    if isinstance(action, Guarded):
        return action.model_copy(update={"action": _on_foot(action.action)})
    return action.model_copy(update={"by_boat": False}) if isinstance(action, Travel) else action


@contextmanager
def _as_lost_bot() -> Iterator[None]:
    try:
        yield
    except LostError as error:
        raise BotLostError(str(error)) from error
