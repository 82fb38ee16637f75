"""Raw control of a body, and what it senses.

Angles are the game's degrees: yaw 0 faces +z and 90 faces −x, and pitch 90 looks down.
"""

from typing import Annotated, Literal

from pydantic import Field

from orchestrator.wire.bridge import Position
from orchestrator.wire.message import Call, Done, Message
from orchestrator.wire.server import Block, Column

Share = Annotated[float, Field(ge=-1, le=1)]


class Input(Message):
    """A player's keys and mouse for one tick."""

    forward: Share = 0
    strafe: Share = 0
    """To the right."""
    yaw: float | None = None
    pitch: float | None = None
    turn: float = 0
    """Added to the yaw on each tick, so positive turns right."""
    tilt: float = 0
    """Added to the pitch on each tick."""
    jump: bool = False
    sneak: bool = False
    sprint: bool = False
    attack: bool = False
    """The left button: dig or hit what is in the line of sight, with the held item."""
    use: bool = False
    """The right button: place against or use that block, or else use the held item."""
    hotbar: Annotated[int, Field(ge=0, le=8)] | None = None
    item: str | None = None
    """Take this in hand, from anywhere in the inventory."""
    chat: str | None = None
    """One message to a line."""
    shift: tuple[Share, Share, Share] | None = None
    """Move so far in x, y and z at once, if the body fits there."""


class CraftNearby(Message):
    """Lay a recipe out once, at a crafting table in reach if it needs one."""

    do: Literal["craft"] = "craft"
    rows: list[list[str | None]]
    needs_table: bool


class SmeltNearby(Message):
    """Take what is ready in a furnace in reach, and put in (item, count) of each kind."""

    do: Literal["smelt"] = "smelt"
    load: tuple[str, int] | None
    fuel: tuple[str, int] | None


class DropHeld(Message):
    do: Literal["drop"] = "drop"


WindowWork = CraftNearby | SmeltNearby | DropHeld
"""Clicks in a window, at one a tick. No input is played until they are done."""


class InputPlan(Message):
    """Inputs for the coming ticks, in place of any that have not run.

    A click, a jump, a look, a slot or a line of chat in a first input that never ran is kept.
    """

    inputs: list[Input]
    hold_ticks: int | None = 0
    """The last input repeats for this many ticks, without its one-off parts. None is for ever."""
    from_tick: int | None = None
    """The tick that the first input was meant for. Those that come too late are passed over."""
    blend_ticks: int = 0
    """Walking and looking fade from the old plan into this one over so many ticks."""
    work: list[WindowWork] = Field(default_factory=list)
    """The first of these that is possible begins on the next tick, unless one is under way."""


class BlockRegion(Message):
    """A box of blocks, both corners included."""

    low: Block
    high: Block
    absolute: bool = False
    """Otherwise the corners count from the block that the feet are in."""


class SensorOptions(Message):
    view_chunks: int = 0
    """How far round the bot `BlockUpdates` is sent. With 0 there is none."""
    entity_blocks: float = 64
    ray_blocks: float = 50
    grids: list[BlockRegion] = Field(default_factory=list)


class Stack(Message):
    slot: int
    """0–8 are the hotbar, 9–35 the pack, 36–39 armour from the feet up, 40 the off hand."""
    name: str
    count: int


class NearbyEntity(Position):
    id: int
    kind: str
    """Such as `cow`, `player` or `item`."""
    name: str | None
    """A player's name, or what a dropped item is."""
    count: int
    yaw: float
    pitch: float
    velocity: tuple[float, float, float]
    width: float
    height: float
    health: float | None
    """None for what does not live, and until the server has told it."""


class Hit(Message):
    """Harm that the bot did, by hand or with a projectile."""

    kind: str
    damage: float
    """In half hearts."""
    fatal: bool


class RayHit(Position):
    """Where the line of sight ends."""

    distance: float
    name: str
    """Of the block, or the entity's kind."""
    block: Block | None
    properties: dict[str, str]
    entity: int | None


class Sensed(Position):
    tick: int
    """How many ticks the body has run since it joined."""
    eye_y: float
    yaw: float
    pitch: float
    velocity: tuple[float, float, float]
    """Blocks per tick."""
    on_ground: bool
    in_water: bool
    health: float
    food: float
    air: int
    experience: int
    time_of_day: int
    world_age: int
    raining: bool
    hotbar: int
    inventory: list[Stack]
    in_window: bool
    """Whether a plan's `work` is under way."""
    entities: list[NearbyEntity]
    """Nearest first."""
    ray: RayHit | None
    biome: str | None
    """The biome at the surface."""
    block_at_feet: str | None
    block_below: str | None
    grids: list[list[str | None]]
    """Names along x, then z, then y. None is a block that is not loaded."""
    chat: list[str]
    """The lines heard since the last answer."""
    hits: list[Hit]
    """Also since then."""


class BlockUpdates(Message):
    """Event: what has changed in view. It comes before the `Sensed` that it belongs to."""

    bot: str
    x: float
    z: float
    first_state: int
    states: list[str]
    """From `first_state` on, the table that `columns` and `changes` index."""
    columns: list[Column]
    gone: list[tuple[int, int]]
    changes: list[tuple[int, int, int, int]]
    """x, y, z and the new state."""


class TakeControl(Call[Sensed]):
    """Begin, or begin again, once the bot is at `at` (or anywhere) with its chunks loaded."""

    reply = Sensed
    bot: str
    at: Position | None
    senses: SensorOptions


class Glimpse(Message):
    sensed: Sensed
    blocks: BlockUpdates | None


class Glance(Call[Glimpse]):
    """Read the senses of a bot in any state, and the blocks that no earlier glance has sent."""

    reply = Glimpse
    bot: str
    view_chunks: int


class Steer(Call[Done]):
    """Answers at once. The plan starts on the next tick, or in lockstep with `RunTicks`."""

    bot: str
    plan: InputPlan


class RunTicks(Call[Sensed]):
    """Start the plan, if any, run this many ticks, and read the sensors. A death ends it early."""

    reply = Sensed
    bot: str
    plan: InputPlan | None
    ticks: int


class Respawn(Call[Sensed]):
    reply = Sensed
    bot: str


class Rearrange(Call[Done]):
    """Slots count as a `Stack`'s do. The inventory has changed after the next tick."""

    bot: str
    how: Literal["swap", "combine", "drop"]
    """Combining moves what fits from `other` into `slot`. Dropping throws one item of `slot`."""
    slot: int
    other: int


class NearestBlock(Message):
    block: Block | None


class FindNearestBlock(Call[NearestBlock]):
    """The block of that name in a box that is nearest to the eyes."""

    reply = NearestBlock
    bot: str
    name: str
    low: Block
    high: Block
