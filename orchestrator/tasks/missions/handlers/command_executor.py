"""Carries out one agent's commands, and collects what they did in each tick."""

import math
import re
from typing import Literal

from orchestrator.backends.console import Console, check_commands
from orchestrator.bots.raw_control import RawControl
from orchestrator.tasks.missions.handlers import containers
from orchestrator.tasks.missions.handlers.catalogues import CATALOGUES
from orchestrator.tasks.missions.handlers.crafting import Furnace, cooked, crafted
from orchestrator.tasks.missions.handlers.movement import Movement
from orchestrator.tasks.missions.handlers.operator_commands import OPERATOR_COMMANDS, as_the_console
from orchestrator.tasks.missions.handlers.role import Role
from orchestrator.tasks.missions.handlers.snapshot import (
    CommandEffects,
    Snapshot,
    block_in_reach,
    carried,
    feet_of,
    position_of,
)
from orchestrator.tasks.missions.handlers.steered_mobs import SteeredMobs
from orchestrator.tasks.missions.handlers.verbs import COMPASS, numbers, share
from orchestrator.tasks.missions.reading.cells import BlockPos, coordinates, moved
from orchestrator.tasks.missions.reading.errors import NEEDS_CONSOLE, CommandError
from orchestrator.tasks.missions.reading.game_names import GameNames
from orchestrator.wire.raw_control import FindNearestBlock, Rearrange, Sensed
from policies.skills.primitives import MAX_CHAT_CHARACTERS, fits_chat

_STATE = re.compile(r"[\w:]+\[[\w=,]*\]")
_SLOT = re.compile(r"(?:([a-z]+):)?([0-3]?[0-9]|40)")
_OFF_HAND_SLOT = 40
_NEARBY = (-4, -3, -4), (4, 5, 4)
CONSOLE_TICKS = 3
"""A real-time server has sent what a command did by then."""


class CommandExecutor:
    def __init__(
        self, control: RawControl, role: Role, names: GameNames, mobs: SteeredMobs, *, scored: bool
    ) -> None:
        self.control = control
        self.role = role
        self.movement = Movement(control, role.verbs, names, role.yaw)
        self.end: str | None = None
        """Set by `quit`."""
        self.used_console = False
        self._names = names
        self._mobs = mobs
        self._scored = scored
        self._effects = CommandEffects()
        self._before = control.sensed
        self._furnace = Furnace()
        self._tick_taken = False

    def collect(self, sensed: Sensed) -> None:
        """Keep what only one reading of the sensors tells."""
        self._effects.chat += sensed.chat
        self._effects.hits += sensed.hits

    async def take_snapshot(self, tick: int) -> Snapshot:
        """What has happened since the last snapshot."""
        sensed, console = self.control.sensed, self.control.world.console
        snapshot = Snapshot(
            sensed, self._before, self.role.senses, tick, self.movement.read_yaw(), self._effects
        )
        if console and self.role.observer.sees_containers:
            snapshot.container = await containers.container_in_reach(console, sensed)
        if not self._names.legacy:
            status = {"input_type": "AI", "isPaused": False, "ControlledMobs": self._mobs.observed}
            self._effects.answers |= status | {"actionStatus": dict(self.movement.rates)}
        self._before, self._effects = sensed, CommandEffects()
        self.used_console = self._tick_taken = False
        return snapshot

    def is_free(self) -> bool:
        """Whether the coming tick has room for another command."""
        return not (self._tick_taken or self.movement.continue_discrete()) and self.end is None

    async def run_tick(self) -> None:
        plan = self.movement.plan()
        self._effects.step, self._effects.clicked = self.movement.step, self.movement.clicked
        self.collect(await self.control.step(1, plan))

    @property
    def ticks_passed(self) -> int:
        """Since the last snapshot. A real-time server does not wait, so it may be several."""
        return self.control.sensed.tick - self._before.tick

    async def execute(self, command: str) -> None:
        """Raises ValueError for a bad command, and LostError if the console refuses it."""
        handler = self.role.verbs.handler_of(command)
        self._effects.commands += [command] * bool(handler)
        verb, _, value = command.partition(" ")
        verb, value, observer = verb.lower(), value.strip(), self.role.observer
        mob, _, rate = value.partition(" ")
        match handler:
            case _ if self.role.verbs.steers_mobs and mob in self._mobs.observed:
                self._mobs.steer(verb, mob, rate)
            case "ContinuousMovement":
                self.movement.continuous(verb, value)
            case "DiscreteMovement":
                await self._discrete(verb, value)
            case "AbsoluteMovement" if verb.startswith("set"):
                self.movement.look(verb, value)
            case "AbsoluteMovement":
                await self._teleport(verb.removeprefix("tp") or "xyz", value)
            case "Inventory" | "HumanLevel" if verb.startswith("hotbar."):
                if share(value or "1") > 0:
                    self.movement.press(hotbar=int(verb[-1]) - 1)
                    self._tick_taken = True
            case "HumanLevel" if verb in ("drop", "swaphands"):
                if share(value or "1") > 0:
                    await self._rearrange(verb, f"{self.control.sensed.hotbar} {_OFF_HAND_SLOT}")
            case "HumanLevel":
                self.movement.human(verb, value)
            case "Inventory":
                await self._rearrange(verb, value)
            case "Chat":
                await self._say(value)
            case "SimpleCraft" | "NearbyCraft" | "NearbySmelt":
                await self._craft(handler, *value.split() or [""])
            case "Place":
                self._place_carried(*value.split() or [""])
            case "BlockPlace":
                await self._place(value.split())
            case "MissionQuit":
                self.end = self.role.verbs.quit_description
            case _ if verb == "find_block" and observer.search:
                await self._find(value)
            case _ if verb in observer.catalogues:
                if value.lower() != "off":
                    _, field, listed = CATALOGUES[verb]
                    self._effects.answers[field] = listed(self._names)
            case _:
                raise CommandError("the mission's handlers do not allow it")

    @property
    def _own_console(self) -> Console:
        if not (console := self.control.world.console):
            raise CommandError(f"it {NEEDS_CONSOLE}")
        return console

    async def _console(self, *commands: str) -> None:
        check_commands(commands)
        self.used_console = True
        await self._own_console.run(*commands)
        self.collect(
            await self.control.step(0 if self.control.world.setup.lockstep else CONSOLE_TICKS)
        )

    async def _discrete(self, verb: str, value: str) -> None:
        way = COMPASS.get(verb.removeprefix("move"))
        if way and not self._names.legacy and self.control.world.console:
            # Vereya teleports, whatever is in the way.
            x, _, z = position_of(self.control.sensed)
            await self._teleport("xz", f"{x + way[0]} {z + way[1]}")
            self._tick_taken = True
        elif verb == "attack" and (block := block_in_reach(self.control.sensed)):
            await self._break_block(*block)
        else:
            self.movement.discrete(verb, value)

    async def _teleport(self, axes: str, value: str) -> None:
        place = dict(zip("xyz", position_of(self.control.sensed), strict=True))
        place.update(zip(axes, numbers(value, len(axes)), strict=True))
        spot = " ".join(f"{along:.4f}" for along in place.values())
        await self._console(f"tp {self.control.bot.name} {spot}")

    async def _break_block(self, cell: BlockPos, name: str) -> None:
        """Malmo's discrete attack breaks any block at once, and its drops go to the inventory."""
        if cell in self.role.protected:
            raise CommandError("the structure to copy cannot be changed")
        kind, at = self._names.game.blocks.get(name), coordinates(cell)
        loot = ["loot give", self.control.bot.name, "mine", at, *(kind.tools[:1] if kind else ())]
        await self._console(" ".join(loot), f"setblock {at} air")
        self._tick_taken = True

    def _place_carried(self, given: str, *qualifiers: str) -> None:
        held = carried(self.control.sensed)
        if not (
            item := next(filter(held.get, self._names.family("item", given, qualifiers)), None)
        ):
            raise CommandError("the agent has none")
        self.movement.press(item=item)
        self.movement.discrete("use", "")

    async def _place(self, words: list[str]) -> None:
        cell = " ".join(str(math.floor(along)) for along in numbers(" ".join(words[:3]), 3))
        if len(words) < 4 or words[4:] not in ([], ["replace"], ["destroy"], ["keep"]):
            raise CommandError("it takes X Y Z BLOCK, and then replace, destroy or keep")
        if "[" not in (state := words[3]):
            state = self._names.state(state)
        elif not _STATE.fullmatch(state):
            # Data after a state could hold a command block's command.
            raise CommandError("it takes a block like oak_log or oak_log[axis=x]")
        await self._console(" ".join(["setblock", cell, state, *words[4:]]))

    async def _rearrange(self, verb: str, value: str) -> None:
        sensed, bot = self.control.sensed, self.control.bot
        found = filter(None, map(_SLOT.fullmatch, value.lower().split()))
        slots = [(each[1] or containers.OWN, int(each[2])) for each in found]
        how: Literal["swap", "combine"] = "swap" if verb.startswith("swap") else "combine"
        if verb in ("discardcurrentitem", "drop"):
            await bot.call(Rearrange(bot=bot.name, how="drop", slot=sensed.hotbar, other=0))
        elif len(slots) != 2:
            raise CommandError("it takes two slots, such as 0 to 40 of its own, or chest:3")
        elif any(name != containers.OWN for name, _ in slots):
            where = self._own_console, bot.name, sensed, slots, self._names.game
            if slots[0] != slots[1]:
                await self._console(*await containers.exchange(*where, combine=how == "combine"))
        elif (slot := slots[0][1]) != (other := slots[1][1]):
            held = {stack.slot: stack.name for stack in sensed.inventory}
            if how == "swap" or held.get(slot, "nothing") == held.get(other):
                await bot.call(Rearrange(bot=bot.name, how=how, slot=slot, other=other))
        self._tick_taken = True

    async def _say(self, text: str) -> None:
        if not text or not fits_chat(text) or not text.isprintable() or "§" in text:
            raise CommandError(f"it takes one plain line of up to {MAX_CHAT_CHARACTERS} characters")
        setup, is_command = self.control.world.setup, text.startswith("/")
        if is_command and self._scored:
            raise CommandError("an agent that is scored may run no console command")
        if is_command and text[1:].partition(" ")[0] not in OPERATOR_COMMANDS:
            raise CommandError(f"an agent may run only {', '.join(OPERATOR_COMMANDS)}")
        if is_command and not setup.may_edit:
            raise CommandError("on an outside server, an agent's commands need allow_editing=True")
        if is_command and setup.can.makes_worlds:
            agents, at = self.role.observer.surroundings.agents, position_of(self.control.sensed)
            await self._console(as_the_console(text[1:], self.control.bot.name, at, agents))
            self._mobs.summoned |= self.role.verbs.steers_mobs and "NoAI" in text
        else:
            self.movement.press(chat=text)
            self._tick_taken = True
        self._effects.said.append(text)

    async def _craft(self, handler: str, item: str, *words: str) -> None:
        bot, held, game = self.control.bot, carried(self.control.sensed), self._names.game
        # After the item, Malmo takes its variant, and Vereya a fuel.
        legacy, station = (
            self._names.legacy,
            {"NearbyCraft": "crafting_table", "NearbySmelt": "furnace"}.get(handler),
        )
        wanted, tally = self._names.family("item", item, words * legacy), self._effects.crafted
        if station and not await self._nearest(station, feet_of(self.control.sensed), *_NEARBY):
            raise CommandError(f"no {station} is near")
        exchange = None if handler == "NearbySmelt" else crafted(game, wanted, held)
        if not exchange and handler != "NearbyCraft":
            tally, fuel = self._effects.smelted, next(iter(words), "birch_log")
            exchange = (
                self._furnace.smelted(wanted, held) if legacy else cooked(wanted, held, fuel, game)
            )
        if not exchange:
            raise CommandError("the agent lacks the ingredients")
        await self._console(
            *(f"clear {bot.name} minecraft:{name} {n}" for name, n in exchange.taken.items()),
            f"give {bot.name} minecraft:{exchange.product} {exchange.quantity}",
        )
        tally[exchange.product] += exchange.quantity
        # Rewards count the inventory's change over a tick, in which this must not be used up.
        self._tick_taken = True

    async def _find(self, given: str) -> None:
        grid = self.role.observer.search
        assert grid
        if given.lower() != "off":
            origin = (0, 0, 0) if grid.absolute else feet_of(self.control.sensed)
            block = await self._nearest(
                self._names.family("block", given)[0], origin, grid.low, grid.high
            )
            self._effects.answers["block_pos_big_grid"] = [*block, given] if block else "Empty"

    async def _nearest(
        self, name: str, origin: BlockPos, low: BlockPos, high: BlockPos
    ) -> BlockPos | None:
        bot, low, high = self.control.bot, moved(origin, low), moved(origin, high)
        return (await bot.call(FindNearestBlock(bot=bot.name, name=name, low=low, high=high))).block
