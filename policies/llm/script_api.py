"""The calls that a script can make: every skill, plus these small actions and queries."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationError, ValidationInfo, field_validator

from policies.llm.craft_step import CraftStep
from policies.protocol import TICKS_PER_S
from policies.skills import primitives
from policies.skills.building.build_skill import Build
from policies.skills.building.designs import DESIGNS
from policies.skills.checks import body_part
from policies.skills.context import SkillContext
from policies.skills.game_data import known_name
from policies.skills.plan import SkillTable
from policies.skills.primitives import Approach, Cell, Record
from policies.skills.skill import Height, Horizontal, Quantity, Seconds, Skill, game_data_of
from policies.skills.table import SKILLS
from policies.skills.walking import centre, walk
from policies.skills.wear import put_on


def _item(given: str, info: ValidationInfo) -> str:
    return known_name(given, game_data_of(info).items, "item")


Item = Annotated[str, AfterValidator(_item)]
Radius = Annotated[int, Field(ge=1, le=64)]


class ReturnValue(Record):
    """A result that a script receives as the bare value."""

    value: Any = None


class BuildDesign(Build):
    # Neither a script nor a player in chat may make the agent read a local file.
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

    async def run(self, ctx: SkillContext) -> ReturnValue:
        await ctx.do(primitives.Chat(text=self.text))
        # A server kicks a player who keeps up more than a line a second.
        await ctx.do(primitives.Wait(ticks=TICKS_PER_S))
        return ReturnValue()


class Equip(Skill):
    """Take an item in hand, or put armour on."""

    action = "equip"
    item: Item

    async def run(self, ctx: SkillContext) -> ReturnValue:
        if body_part(self.item) and self.item not in ctx.bot.lore.blocks:
            await put_on(ctx, self.item)
        else:
            await ctx.do(primitives.Equip(item=self.item))
        return ReturnValue()


class Drop(Skill):
    """Throw items on the ground ahead."""

    action = "drop"
    item: Item
    quantity: Quantity = 1

    async def run(self, ctx: SkillContext) -> ReturnValue:
        await ctx.do(primitives.Toss(item=self.item, count=self.quantity))
        return ReturnValue()


class Wait(Skill):
    """Stand still."""

    action = "wait"
    seconds: Seconds

    async def run(self, ctx: SkillContext) -> ReturnValue:
        ticks = max(1, round(self.seconds * TICKS_PER_S))
        await ctx.do(primitives.Wait(ticks=ticks), ticks + TICKS_PER_S)
        return ReturnValue()


class _AtCell(Skill):
    x: Horizontal
    y: Height
    z: Horizontal

    @property
    def cell(self) -> Cell:
        return self.x, self.y, self.z


class Dig(_AtCell):
    """Go within reach of a block and break it."""

    action = "dig"

    async def run(self, ctx: SkillContext) -> ReturnValue:
        await walk(ctx, Approach(cells=[self.cell]))
        await ctx.do(primitives.Dig(cell=self.cell))
        return ReturnValue()


class Use(_AtCell):
    """Go within reach of a block and right-click it with what is in hand."""

    action = "use"

    async def run(self, ctx: SkillContext) -> ReturnValue:
        await walk(ctx, Approach(cells=[self.cell]))
        await ctx.do(primitives.Use(cell=self.cell))
        return ReturnValue()


class Look(_AtCell):
    """Turn toward a block."""

    action = "look"

    async def run(self, ctx: SkillContext) -> ReturnValue:
        x, y, z = centre(self.cell)
        await ctx.do(primitives.Look(x=x, y=y, z=z))
        return ReturnValue()


class GetState(Skill):
    """Returns {x, y, z, yaw, health, food, biome, light, held, inventory: {name: count}}."""

    action = "state"

    async def run(self, ctx: SkillContext) -> Record:
        return await ctx.bot.observe()


class BlockAt(_AtCell):
    """Returns the block's name, or null if it is too far off to be loaded."""

    action = "block_at"

    async def run(self, ctx: SkillContext) -> ReturnValue:
        return ReturnValue(value=(await ctx.bot.blocks([self.cell]))[0])


class FindBlocks(Skill):
    """Returns [{x, y, z, name, exposed}], nearest first."""

    action = "find_blocks"
    block: str
    radius: Radius = 16
    limit: int = Field(16, ge=1, le=256)

    @field_validator("block")
    @classmethod
    def _check_block(cls, given: str, info: ValidationInfo) -> str:
        return known_name(given, game_data_of(info).blocks, "block")

    async def run(self, ctx: SkillContext) -> ReturnValue:
        found = await ctx.bot.find_blocks([self.block], self.radius, self.limit)
        return ReturnValue(
            value=[
                dict(zip("xyz", each.cell, strict=True), name=each.name, exposed=each.exposed)
                for each in found
            ]
        )


class Entities(Skill):
    """Returns [{x, y, z, name, hostile, player, item}], nearest first."""

    action = "entities"
    radius: Radius = 16

    async def run(self, ctx: SkillContext) -> ReturnValue:
        return ReturnValue(value=await ctx.bot.entities(self.radius))


_FOR_PLANS: list[type[Skill]] = [BuildDesign, Say, Equip, Drop, Wait]
_FOR_SCRIPTS: list[type[Skill]] = [Dig, Use, Look, GetState, BlockAt, FindBlocks, Entities]
PLAN_SKILLS = SKILLS | {kind.action: kind for kind in _FOR_PLANS}
"""The skills that both plans and scripts may use."""
SCRIPT_SKILLS = PLAN_SKILLS | {kind.action: kind for kind in _FOR_SCRIPTS}
QUERIES = frozenset(kind.action for kind in (GetState, BlockAt, FindBlocks, Entities))
_ON_REQUEST: list[type[Skill]] = [CraftStep]
EVERY_CALL = SCRIPT_SKILLS | {kind.action: kind for kind in _ON_REQUEST}


def script_calls(allowed: frozenset[str] | None) -> SkillTable:
    """The calls of a script whose actions may be limited. It can always look at the world."""
    if allowed is None:
        return SCRIPT_SKILLS
    return {name: kind for name, kind in EVERY_CALL.items() if name in allowed | QUERIES}
