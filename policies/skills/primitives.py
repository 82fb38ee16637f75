"""The actions that a bridge carries out tick by tick. Skills are made of them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

Cell = tuple[int, int, int]
Face = Literal["down", "up", "north", "south", "west", "east"]
BodyPart = Literal["head", "chest", "legs", "feet"]
FACES: dict[Face, tuple[int, int, int]] = {
    "down": (0, -1, 0),
    "north": (0, 0, -1),
    "south": (0, 0, 1),
    "west": (-1, 0, 0),
    "east": (1, 0, 0),
    "up": (0, 1, 0),
}
OPPOSITE: dict[str, Face] = {
    a: b for a, (x, y, z) in FACES.items() for b in FACES if FACES[b] == (-x, -y, -z)
}
Hazard = Literal["flames", "burning", "drowning"]
"""Standing in lava or fire; being alight; having only the air that it takes to surface."""
MAX_CHAT_CHARACTERS = 256


def format_cell(cell: Cell) -> str:
    return ", ".join(map(str, cell))


def fits_chat(line: str) -> bool:
    """A server kicks for a longer line. It counts UTF-16 units, of which an emoji takes two."""
    return len(line.encode("utf-16-le", "replace")) <= 2 * MAX_CHAT_CHARACTERS


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class EditPermissions(Record):
    """The changes to the world that a bot may make to get somewhere."""

    dig: bool = True
    scaffolding: list[str] = ["dirt", "cobblestone", "cobbled_deepslate", "netherrack"]
    """The items that it may bridge and pillar with, in order of preference."""
    protected: list[tuple[Cell, Cell]] = []
    """Boxes, each as its lowest and highest corner, in which it neither digs nor places."""
    dive: bool = False
    """Whether it swims down, and stays under water for as long as the path does."""
    tunnel: bool = False
    """Whether it digs straight on, and spends no search on a way round through caves."""


NO_EDITS = EditPermissions(dig=False, scaffolding=[])


class Go(Record):
    """Walk, swim, dig and scaffold until the feet's cell is within a distance of a cell."""

    do: Literal["go"] = "go"
    x: int
    y: int | None
    """The height, or None for any height."""
    z: int
    within: float = Field(0, ge=0)
    permissions: EditPermissions = EditPermissions()


class Approach(Record):
    """Go to a position within reach of one of the cells, without standing in any of them."""

    do: Literal["approach"] = "approach"
    cells: list[Cell] = Field(min_length=1, max_length=256)
    reach: float = Field(4, ge=1.5, le=4.5)
    """The greatest distance from the eyes to the centre of the cell."""
    seeing: bool = False
    """Whether the bot also needs a line of sight to the cell."""
    permissions: EditPermissions = EditPermissions()


class Travel(Record):
    """Cross country with the bot's mover, which is faster than `Go` and ignores height."""

    do: Literal["travel"] = "travel"
    waypoints: list[tuple[float, float, float]] = Field(min_length=1)
    """(x, z, tolerance)"""
    until_biome: str | None = None
    by_boat: bool = False
    """As `policies.protocol.Waypoints.boat`. Any other action first gets out of the boat."""


class Chase(Record):
    """Go to within a distance of an entity as it moves."""

    do: Literal["chase"] = "chase"
    entity: int
    within: float = Field(2, ge=0)
    permissions: EditPermissions = EditPermissions()


class Fight(Record):
    """Close in on a mob and strike at full strength until it is dead. Never a player."""

    do: Literal["fight"] = "fight"
    entity: int
    others: list[int] = []
    """More mobs to strike when they are nearer. The action ends with the first death."""
    defending: bool = False
    """Whether it lets monsters come to it, and gives up if none does. It still runs at archers."""
    permissions: EditPermissions = EditPermissions()


class Escape(Record):
    """Get out of flames, into the nearest water, up for a full breath, or away from monsters."""

    do: Literal["escape"] = "escape"
    danger: Hazard | Literal["monsters"]


class ShootArrow(Record):
    """Draw the bow fully, shoot at a mob, and wait for the arrow to arrive. Never a player."""

    do: Literal["shoot_arrow"] = "shoot_arrow"
    entity: int


class Dig(Record):
    """Break a block within reach, with the quickest tool that makes it drop."""

    do: Literal["dig"] = "dig"
    cell: Cell
    tool: str | None = None
    """The item to use instead, or `hand`."""


class Place(Record):
    """Put an item's block into a cell within reach, and wait for the server to agree."""

    do: Literal["place"] = "place"
    cell: Cell
    item: str
    against: Face | None = None
    """The side on which the clicked neighbour lies. None is any."""
    half: Literal["top", "bottom"] | None = None
    """Where a neighbour's side is clicked, for slabs and stairs."""
    looking: Face | float | None = None
    """The direction or the game's yaw to look in, which turns stairs, doors and signs. None looks
    at the cell."""
    toward: Face | None = None
    """The edge of the cell near which the floor is clicked, for a door's hinge."""
    sneaking: bool | None = None
    """None sneaks only if the click would otherwise use the neighbour."""


class Equip(Record):
    do: Literal["equip"] = "equip"
    item: str


class PutOn(Record):
    """Move an item from the inventory to an armour slot, and what was there to the inventory."""

    do: Literal["put_on"] = "put_on"
    item: str
    part: BodyPart


class Transfer(Record):
    """Open a chest or a barrel within reach, and move such items as there are. It fails if there
    is no room for them."""

    do: Literal["transfer"] = "transfer"
    chest: Cell
    items: list[str]
    count: int | None = Field(ge=1)
    """The most to move, or None for all."""
    into: Literal["chest", "inventory"]


class LieDown(Record):
    """Get into a bed within reach, and stay until the server wakes the bot."""

    do: Literal["lie_down"] = "lie_down"
    bed: Cell


class Cast(Record):
    """Cast a fishing rod the way that the bot looks, and reel in at the first bite."""

    do: Literal["cast"] = "cast"


class Craft(Record):
    """Lay a recipe out and take its product."""

    do: Literal["craft"] = "craft"
    rows: list[list[str | None]] = Field(min_length=1, max_length=3)
    times: int = Field(1, ge=1, le=64)
    table: Cell | None = None
    """A crafting table within reach, for a recipe larger than 2×2."""


class UseFurnace(Record):
    """Open a furnace within reach, take what is ready, and put in (item, count) of each kind."""

    do: Literal["use_furnace"] = "use_furnace"
    furnace: Cell
    load: tuple[str, int] | None = None
    fuel: tuple[str, int] | None = None
    empty: bool = False
    """Also take back what is not yet smelted or burnt."""


class Use(Record):
    """Right-click a block or an entity within reach, or else the air, with what is in hand.
    It fails if a block, an entity or a bucket was used and nothing changed."""

    do: Literal["use"] = "use"
    cell: Cell | None = None
    entity: int | None = None
    face: Face | None = None
    """The face of the block to click. None is its top, or else the nearest."""


class Toss(Record):
    do: Literal["toss"] = "toss"
    item: str
    count: int = Field(ge=1)


class HandOver(Record):
    """Toss items the way that the bot looks. It fails unless this player picks them all up."""

    do: Literal["hand_over"] = "hand_over"
    entity: int
    item: str
    count: int = Field(ge=1)


class Look(Record):
    """Turn toward a point."""

    do: Literal["look"] = "look"
    x: float
    y: float
    z: float


class Chat(Record):
    """Send one chat line, as soon as the server's rate limit allows. A command is refused."""

    do: Literal["chat"] = "chat"
    text: str = Field(pattern=r"^ *[^/\s§\p{C}][^§\p{C}]*$")

    @field_validator("text")
    @classmethod
    def _check_length(cls, given: str) -> str:
        if not fits_chat(given):
            raise ValueError(f"a line has at most {MAX_CHAT_CHARACTERS} characters")
        return given


class Wait(Record):
    do: Literal["wait"] = "wait"
    ticks: int = Field(ge=1)


Guardable = Go | Approach | Travel | Chase | Fight | ShootArrow | Dig | Cast | Wait


class Guarded(Record):
    """Run an action, but fail as soon as a monster is a threat, or the bot meets a hazard."""

    do: Literal["guarded"] = "guarded"
    action: Annotated[Guardable, Field(discriminator="do")]
    ignored: list[int] = []
    """Monsters that count only within reach. Those that the action fights never do."""
    tolerated: list[Hazard] = []
    min_health: float = 0


Moving = Go | Approach | Travel | Chase | Fight | Escape
Handling = Dig | Place | Equip | Craft | UseFurnace | Use | Toss | HandOver | ShootArrow
Household = PutOn | Transfer | LieDown | Cast
Primitive = Annotated[
    Moving | Handling | Household | Look | Chat | Wait | Guarded, Field(discriminator="do")
]
