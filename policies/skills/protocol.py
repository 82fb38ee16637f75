"""How a skill reaches a bot."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Literal, Protocol

from policies.protocol import BoatStatus
from policies.skills.lore import Lore
from policies.skills.primitives import Cell, Primitive, Record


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
    biome: str | None
    light: int
    """At the feet, from 0 to 15: the brighter of block light and the open sky's."""
    held: str | None
    inventory: dict[str, int]
    free_slots: int


class Entity(Located):
    id: int
    name: str
    """Its type: `zombie`, `player`, `item`."""
    hostile: bool
    player: str | None
    item: str | None
    """What a dropped item is."""


class Found(Record):
    cell: Cell
    name: str
    exposed: bool
    """Air lies beside it."""
    at_hand: bool
    """Within reach and in plain sight."""
    safe: bool
    """Digging it lets in no water or lava."""


class Box(Record):
    names: list[str | None]
    """None is for where the chunk is not loaded. A name may stand more than once."""
    cells: bytes
    """Indexes of names, in 16 bits each: x changes fastest, then z, then y."""


class Acted(Record):
    outcome: Literal["done", "failed", "late", "cancelled", "died"]
    reason: str
    """Empty when done."""
    dug: list[Cell]
    placed: list[Cell]
    """Scaffolding included."""
    boat: BoatStatus
    state: State


class Bot(Protocol):
    """A method raises `job.HaltedError` if the bot is kicked or cut off, or its process gone."""

    @property
    def name(self) -> str: ...

    @property
    def lore(self) -> Lore: ...

    @property
    def state(self) -> State:
        """As of the last `act` or `observe`."""
        ...

    @property
    def store(self) -> Mapping[str, int]:
        """What its crew's kits have beyond the inventories. All of the crew draw on it."""
        ...

    async def restock(self, changes: Mapping[str, int]) -> None:
        """Take so many of each item out of the store, or put them in where the count is below 0."""
        ...

    def attention(self) -> AbstractAsyncContextManager[None]:
        """Inside, a lockstep world stands still whenever this bot has no action. Outside, the bot
        idles while others act. So wait for other bots with `Wait`, or outside. It may be nested."""
        ...

    async def act(self, action: Primitive, limit_ticks: int) -> Acted:
        """One at a time. Cancelling the task stops the bot, which is then free for the next."""
        ...

    async def observe(self) -> State: ...

    async def blocks(self, cells: Sequence[Cell]) -> list[str | None]:
        """Names, with None where the chunk is not loaded."""
        ...

    async def box(self, low: Cell, size: Cell) -> Box:
        """Of (width, height, depth), from its least corner."""
        ...

    async def find_blocks(self, names: Collection[str], radius: int, limit: int) -> list[Found]:
        """Nearest first."""
        ...

    async def entities(self, radius: float) -> list[Entity]:
        """Nearest first, without this bot and the dead."""
        ...
