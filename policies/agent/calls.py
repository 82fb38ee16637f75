"""All that a script can ask of a bot: the skills, and these smaller deeds and questions."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationError, ValidationInfo, field_validator

from policies.agent.explore import Explore
from policies.protocol import TICKS_PER_S
from policies.skills import primitives
from policies.skills.building.designs import DESIGNS
from policies.skills.building.skill import Build
from policies.skills.job import Job
from policies.skills.lore import known_name
from policies.skills.primitives import Approach, Cell, Record
from policies.skills.skill import Across, Height, Quantity, Seconds, Skill, lore_of
from policies.skills.table import SKILLS
from policies.skills.walking import middle, walk


def _item(given: str, info: ValidationInfo) -> str:
    return known_name(given, lore_of(info).items, "item")


Item = Annotated[str, AfterValidator(_item)]
Radius = Annotated[int, Field(ge=1, le=64)]


class Answer(Record):
    """A script is given the value alone."""

    value: Any = None


class BuildDesign(Build):
    # Neither a script nor a player in chat may have a file of this machine read.
    __doc__ = Build.__doc__
    structure: str = Field(max_length=100, description=", ".join(DESIGNS))

    @field_validator("structure")
    @classmethod
    def _refuse_a_file(cls, given: str) -> str:
        if given not in DESIGNS:
            raise ValueError(f"files cannot be read; choose from {', '.join(DESIGNS)}")
        return given


class Say(Skill):
    """Say a line in the game's chat."""

    action = "say"
    text: str

    @field_validator("text")
    @classmethod
    def _check_text(cls, given: str) -> str:
        try:
            return primitives.Chat(text=given).text
        except ValidationError:
            raise ValueError(
                f"chat is one plain line of at most {primitives.MAX_CHAT_CHARACTERS} characters, "
                "and never a slash command"
            ) from None

    async def run(self, job: Job) -> Answer:
        await job.do(primitives.Chat(text=self.text))
        # A server kicks a player who keeps up more than a line a second.
        await job.do(primitives.Wait(ticks=TICKS_PER_S))
        return Answer()


class Equip(Skill):
    """Take an item in hand."""

    action = "equip"
    item: Item

    async def run(self, job: Job) -> Answer:
        await job.do(primitives.Equip(item=self.item))
        return Answer()


class Drop(Skill):
    """Throw items on the ground ahead."""

    action = "drop"
    item: Item
    quantity: Quantity = 1

    async def run(self, job: Job) -> Answer:
        await job.do(primitives.Toss(item=self.item, count=self.quantity))
        return Answer()


class Wait(Skill):
    """Stand still."""

    action = "wait"
    seconds: Seconds

    async def run(self, job: Job) -> Answer:
        ticks = max(1, round(self.seconds * TICKS_PER_S))
        await job.do(primitives.Wait(ticks=ticks), ticks + TICKS_PER_S)
        return Answer()


class _AtCell(Skill):
    x: Across
    y: Height
    z: Across

    @property
    def cell(self) -> Cell:
        return self.x, self.y, self.z


class Dig(_AtCell):
    """Go within reach of a block and break it."""

    action = "dig"

    async def run(self, job: Job) -> Answer:
        await walk(job, Approach(cells=[self.cell]))
        await job.do(primitives.Dig(cell=self.cell))
        return Answer()


class Use(_AtCell):
    """Go within reach of a block and right-click it with what is in hand."""

    action = "use"

    async def run(self, job: Job) -> Answer:
        await walk(job, Approach(cells=[self.cell]))
        await job.do(primitives.Use(cell=self.cell))
        return Answer()


class Look(_AtCell):
    """Turn toward a block."""

    action = "look"

    async def run(self, job: Job) -> Answer:
        x, y, z = middle(self.cell)
        await job.do(primitives.Look(x=x, y=y, z=z))
        return Answer()


class GetState(Skill):
    """Returns {x, y, z, yaw, health, food, biome, light, held, inventory: {name: count}}."""

    action = "state"

    async def run(self, job: Job) -> Record:
        return await job.bot.observe()


class BlockAt(_AtCell):
    """Returns the block's name, or null if it is out of sight."""

    action = "block_at"

    async def run(self, job: Job) -> Answer:
        return Answer(value=(await job.bot.blocks([self.cell]))[0])


class FindBlocks(Skill):
    """Returns [{x, y, z, name, exposed}], nearest first."""

    action = "find_blocks"
    block: str
    radius: Radius = 16
    limit: int = Field(16, ge=1, le=256)

    @field_validator("block")
    @classmethod
    def _check_block(cls, given: str, info: ValidationInfo) -> str:
        return known_name(given, lore_of(info).blocks, "block")

    async def run(self, job: Job) -> Answer:
        found = await job.bot.find_blocks([self.block], self.radius, self.limit)
        return Answer(
            value=[
                dict(zip("xyz", each.cell, strict=True), name=each.name, exposed=each.exposed)
                for each in found
            ]
        )


class Entities(Skill):
    """Returns [{x, y, z, name, hostile, player, item}], nearest first."""

    action = "entities"
    radius: Radius = 16

    async def run(self, job: Job) -> Answer:
        return Answer(value=await job.bot.entities(self.radius))


_DEEDS: list[type[Skill]] = [BuildDesign, Explore, Say, Equip, Drop]
_SMALL: list[type[Skill]] = [Dig, Use, Look, Wait, GetState, BlockAt, FindBlocks, Entities]
DEEDS = SKILLS | {kind.action: kind for kind in _DEEDS}
"""For plans as well as scripts."""
CALLS = DEEDS | {kind.action: kind for kind in _SMALL}
