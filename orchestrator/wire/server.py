"""Messages to and from the embedded server. `mc-server/embedded/messages.ts` mirrors them."""

from orchestrator.wire.message import Call, Done, Message

Block = tuple[int, int, int]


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
    chunks: list[tuple[int, int]]


class PlayerState(Message):
    x: float
    y: float
    z: float
    health: float
    air: int
    inventory: dict[str, int]
    corrections: dict[str, int]
    """How often the referee refused the player, by reason."""
    loaded_columns: int
    world_tick: int


class GetPlayer(Call[PlayerState]):
    reply = PlayerState
    player: str


class Blocks(Message):
    names: list[str]


class GetBlocks(Call[Blocks]):
    reply = Blocks
    world: str
    at: list[Block]


class Census(Message):
    worlds: int
    players: int
    cached_columns: int


class GetCensus(Call[Census]):
    reply = Census
