"""The `Bot` interface that skills use, and the records that it returns."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Literal, Protocol

from pydantic import Field

from policies.protocol import BoatStatus
from policies.skills.game_data import GameData
from policies.skills.primitives import Cell, Hazard, Primitive, Record
from policies.skills.world_facts import WorldFacts


class Located(Record):
    x: float
    y: float
    z: float
    yaw: float
    """The game's degrees: 0 looks south and 90 west."""

    @property
    def cell(self) -> Cell:
        return math.floor(self.x), math.floor(self.y), math.floor(self.z)

    def distance(self, point: Sequence[float]) -> float:
        return math.dist((self.x, self.y, self.z), point)


class State(Located):
    tick: int
    health: float
    food: int
    on_ground: bool
    in_water: bool
    hazard: Hazard | None = None
    biome: str | None
    light: int
    """The light level at the feet, from 0 to 15: the greater of block light and sky light."""
    held: str | None
    worn: list[str] = Field(default_factory=list)
    kills: dict[str, int] = Field(default_factory=dict)
    """How many mobs of each type have died after its blows."""
    inventory: dict[str, int]
    free_slots: int
    time_of_day: int = 0
    """In ticks from sunrise, of 24,000 in a day."""
    night: bool = False
    """It is dark enough to sleep, as it also is in a thunderstorm."""
    days_pass: bool = True
    times_in_bed: int = 0


class Entity(Located):
    id: int
    name: str
    """Its type: `zombie`, `player`, `item`."""
    hostile: bool
    threat: bool = False
    """It is a monster that is about to attack the bot, or could at any moment."""
    in_sight: bool
    """No whole block lies between the bot's eyes and its head."""
    player: str | None
    item: str | None
    """The item's name, if the entity is a dropped item."""
    baby: bool = False
    sheared: bool = False
    colour: str | None = None
    """A sheep's, such as `light_gray`."""


class FoundBlock(Record):
    cell: Cell
    name: str
    exposed: bool
    """Air lies beside it."""
    at_hand: bool
    """It is within reach, and the bot has a line of sight to it."""
    safe: bool
    """Digging it lets in no water or lava."""
    wet: bool = False
    """Digging it lets in water, and no lava."""
    built: bool = False
    """It is a natural block, such as a log, that is part of a building."""
    lava_below: list[Cell] = Field(default_factory=list)
    """If it is at hand, the lava into which its drop might fall."""


class Box(Record):
    names: list[str | None]
    """The palette of block names, which may repeat. None marks an unloaded chunk."""
    cells: bytes
    """Indexes of names, in 16 bits each: x changes fastest, then z, then y."""


class ActionResult(Record):
    outcome: Literal["done", "failed", "late", "cancelled", "died"]
    reason: str
    """Why the action ended, or empty if it succeeded."""
    dug: list[Cell]
    placed: list[Cell]
    """The cells in which it placed a block, scaffolding included."""
    contents: dict[str, int] = Field(default_factory=dict)
    """What the chest of a `Transfer` holds afterwards."""
    boat: BoatStatus
    state: State


class Line(Record):
    """A line of another player's chat."""

    player: str
    text: str


class Bot(Protocol):
    """A method raises `HaltedError` if the bot is kicked or disconnected, or its bridge is gone."""

    @property
    def name(self) -> str: ...

    @property
    def lore(self) -> GameData: ...

    @property
    def state(self) -> State:
        """The state as of the last `act` or `observe`."""
        ...

    @property
    def store(self) -> Mapping[str, int]:
        """The part of the crew's kits that did not fit in the inventories. The crew shares it."""
        ...

    @property
    def heard(self) -> Sequence[Line]:
        """What other players have said since the bot became one of a task's team."""
        ...

    @property
    def workstations(self) -> dict[str, Cell]:
        """Where its own table and furnace stand, until it picks them up, in any skill."""
        ...

    def log_step(self, action: str, skill: Record, outcome: str, reason: str | None = None) -> None:
        """Note that a skill has `started`, is `done`, has `failed` or was `stopped`."""
        ...

    async def unpack_store(self, barrels: Mapping[Cell, Mapping[str, int]]) -> None:
        """Have barrels set in these empty cells, with these items of the store."""
        ...

    def attention(self) -> AbstractAsyncContextManager[None]:
        """Inside, a lockstep world pauses whenever this bot has no action. Outside, the bot idles
        while others act. So wait for other bots with `Wait`, or outside. It may be nested."""
        ...

    async def act(self, action: Primitive, limit_ticks: int) -> ActionResult:
        """Run one action; never two at once. Cancelling the asyncio task stops the bot."""
        ...

    async def observe(self) -> State: ...

    async def blocks(self, cells: Sequence[Cell]) -> list[str | None]:
        """The name of the block in each cell, or None where the chunk is not loaded."""
        ...

    async def box(self, low: Cell, size: Cell, *, states: bool = False) -> Box:
        """The blocks in a box of (width, height, depth) whose lowest corner is `low`. With
        `states`, their names have their properties, as in `wheat[age=7]`."""
        ...

    async def find_blocks(
        self, names: Collection[str], radius: int, limit: int
    ) -> list[FoundBlock]:
        """The blocks with one of these names, nearest first. A name may have properties, as in
        `wheat[age=7]`."""
        ...

    async def find_each_block(self, names: Collection[str], radius: int) -> dict[str, Cell]:
        """For each of the names that has a block within the radius, the nearest that is no part
        of a building."""
        ...

    async def world_facts(self) -> WorldFacts: ...

    async def entities(self, radius: float) -> list[Entity]:
        """The living entities within the radius, nearest first, without this bot."""
        ...
