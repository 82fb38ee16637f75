"""The calls behind `policies.skills.protocol.Bot`."""

from orchestrator.wire.message import Call, Done, Message
from policies.skills.primitives import Cell, Primitive
from policies.skills.protocol import ActionResult, Box, Entity, FoundBlock, State


class Observed(Message):
    state: State


class SkillsEnabled(Message):
    version: str


class EnableSkills(Call[SkillsEnabled]):
    """Make a started bot one of a crew. In lockstep a crew ticks together, whenever a member has
    an action and every active member has one."""

    reply = SkillsEnabled
    bot: str
    crew: str


class HoldCrew(Call[Done]):
    """Stop a lockstep crew between two ticks, or let it go on. Holds add up."""

    crew: str
    held: bool


class SetActive(Call[Done]):
    """A lockstep crew waits for an active member whenever that member has no action."""

    bot: str
    active: bool


class SetPace(Call[Done]):
    """While any members set the pace, a lockstep crew waits only for those."""

    bot: str
    sets_pace: bool


class CatchUp(Call[Observed]):
    """Wait until the bot has seen the effects of console commands. Takes no tick in lockstep."""

    reply = Observed
    bot: str


class Performed(Message):
    acted: ActionResult


class Perform(Call[Performed]):
    reply = Performed
    bot: str
    action: Primitive
    limit_ticks: int


class Cancel(Call[Done]):
    """End the bot's action, if it has one."""

    bot: str


class Observe(Call[Observed]):
    reply = Observed
    bot: str


class Delays(Message):
    """See `wire.bridge.BotState`. These count from the login."""

    chunk_wait_ticks: int
    lag_ticks: int


class GetDelays(Call[Delays]):
    """Fails if the bot has lost its connection."""

    reply = Delays
    bot: str


class BlockNames(Message):
    names: list[str | None]


class ReadBlocks(Call[BlockNames]):
    reply = BlockNames
    bot: str
    cells: list[Cell]


class BoxRead(Message):
    box: Box


class ReadBox(Call[BoxRead]):
    reply = BoxRead
    bot: str
    low: Cell
    size: Cell
    states: bool


class FoundBlocks(Message):
    found: list[FoundBlock]


class FindBlocks(Call[FoundBlocks]):
    reply = FoundBlocks
    bot: str
    names: list[str]
    radius: int
    limit: int


class NearestCells(Message):
    cells: dict[str, Cell]


class FindEachBlock(Call[NearestCells]):
    reply = NearestCells
    bot: str
    names: list[str]
    radius: int


class EntityList(Message):
    entities: list[Entity]


class ListEntities(Call[EntityList]):
    reply = EntityList
    bot: str
    radius: float


class Say(Call[Done]):
    """Send a line of chat as soon as the server's pace allows, whatever the bot is doing."""

    bot: str
    text: str


class Heard(Message):
    """Event: a player's chat. The name comes from the sender's id, never from the text."""

    bot: str
    player: str
    text: str
