"""Messages to and from the embedded server."""

from enum import IntEnum
from typing import Literal

from orchestrator.wire.message import Call, Done, Message

Block = tuple[int, int, int]
Chunk = tuple[int, int]


class CraftingRecipe(Message):
    """See `policies.skills.recipes.MergedRecipe`."""

    product: str
    count: int
    shaped: bool
    rows: list[list[list[str]]]


class SetRecipes(Call[Done]):
    """Give the server its crafting recipes. Until then, nothing can be crafted."""

    recipes: list[CraftingRecipe]


class Admission(Message):
    """The terms on which a world lets in players whose names it was not given."""

    max_players: int
    game_mode: Literal["survival", "creative", "adventure", "spectator"]


class OpenWorld(Call[Done]):
    """Make an untouched world, which the console reaches by `execute in biomefleet:NAME run`."""

    world: str
    terrain: str
    """Worlds that name the same terrain share its columns."""
    biomes: list[str]
    """The name of each biome id in the terrain's columns."""
    players: list[str]
    """The names that log in to this world, in the order in which their inputs apply."""
    random_seed: str
    seed: str = "0"
    """The terrain's, which also places animals and slimes."""
    hides_ore: bool = False
    """Clients are shown rock in place of ore that has no open face."""
    lit: bool = False
    """Chunks carry light, and changes to it are sent. Our own bots work light out themselves."""
    operators: list[str] = []  # noqa: RUF012 - pydantic copies it.
    keeps_players: bool = False
    """A player who logs in again is as it left. That always holds with `admission`."""
    admission: Admission | None = None
    """If set, any name may log in, and console commands need no `execute in` to reach the world."""


class Listen(Call[Done]):
    """Have a server started with --standalone take its port. Clients wait there for `Admit`."""

    port: int


class FindSpawn(Call[Done]):
    """Move the world's spawn to the nearest dry ground."""

    world: str


class Admit(Call[Done]):
    """Let clients in, and print the ready line."""


class CloseWorld(Call[Done]):
    """Disconnect the world's players and free it."""

    world: str


class Column(Message):
    """See `biome.columns.Column`."""

    chunk_x: int
    chunk_z: int
    blocks: bytes
    biomes: bytes


class Columns(Message):
    states: list[str]
    columns: list[Column]
    """Those beyond the end of the world are left out."""


class GetColumns(Call[Columns]):
    """The one call that the server makes."""

    reply = Columns
    terrain: str
    chunks: list[Chunk]


class PlayerState(Message):
    x: float
    y: float
    z: float
    yaw: float
    pitch: float
    """The game's degrees."""
    health: float
    food: int
    air: int
    inventory: dict[str, int]
    held: str | None
    """The item in the main hand."""
    corrections: dict[str, int]
    """How often the referee refused the player, by reason."""
    loaded_columns: int
    world_tick: int


class GetPlayer(Call[PlayerState]):
    reply = PlayerState
    player: str


class RecordTrail(Call[Done]):
    """Have the server keep its own record of where a player goes from now on."""

    player: str


class Gait(IntEnum):
    """How a player came to a point of its trail."""

    TELEPORT = 0
    FOOT = 1
    JUMP = 2
    ICE_JUMP = 3
    SWIM = 4
    BOAT = 5
    ICE_BOAT = 6
    BLUE_ICE_BOAT = 7
    AIDED = 8
    """Just after a knock, or with a game mode, an effect or boots that make it faster."""


class BiomeEntry(Message):
    name: str
    point: int
    """The index of the trail's first point in this biome."""


class Trail(Message):
    points: bytes
    """Each position that the server accepted or set, as three little-endian float64."""
    gaits: bytes
    """A `Gait` for each point."""
    biomes: list[BiomeEntry]
    corrections: int
    """How often the referee refused the player."""


class GetTrail(Call[Trail]):
    reply = Trail
    player: str


class Blocks(Message):
    names: list[str]


class GetBlocks(Call[Blocks]):
    reply = Blocks
    world: str
    at: list[Block]


class GetBox(Call[Blocks]):
    """The blocks between two corners, both included: x changes fastest, then z, then y."""

    reply = Blocks
    world: str
    low: Block
    high: Block
    states: bool = False
    """Whether each name has its properties, as in `wheat[age=7]`."""


class Placement(Message):
    at: Block
    count: int


class Placements(Message):
    placements: list[Placement]


class GetPlacements(Call[Placements]):
    """How often players have put a block in each place, in the order of each place's first."""

    reply = Placements
    world: str


class EntityState(Message):
    id: int
    type: str
    """Such as `zombie`, `item`, `boat` or `player`."""
    x: float
    y: float
    z: float
    health: float | None
    """None for what is not alive. A mob that has died stays for a second, with 0."""
    player: str | None
    """A player's name, or that of a boat's rower."""
    items: dict[str, int]
    """What a dropped item is."""


class Entities(Message):
    entities: list[EntityState]


class GetEntities(Call[Entities]):
    reply = Entities
    world: str


class ServerCounts(Message):
    worlds: int
    players: int
    cached_columns: int


class GetServerCounts(Call[ServerCounts]):
    reply = ServerCounts
