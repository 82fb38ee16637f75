"""The `dive` skill."""

from pydantic import ValidationInfo, field_validator

from policies.skills.context import SkillContext, SkillError
from policies.skills.harvest import harvest, has_tool
from policies.skills.item_skills import Gained, gained_since
from policies.skills.natural_sources import source_name, source_named
from policies.skills.skill import Quantity, Skill, game_data_of
from policies.skills.supply import obtain
from policies.skills.surroundings import SIGHT_BLOCKS


class Dive(Skill):
    """Dig more of a block that lies under water, such as clay or sand, coming up for air."""

    action = "dive"
    block: str
    quantity: Quantity = 1

    @field_validator("block")
    @classmethod
    def _check_block(cls, given: str, info: ValidationInfo) -> str:
        return source_name(given, game_data_of(info))

    def usual_deadline_s(self) -> float:
        return 300 + 60 * self.quantity

    async def run(self, ctx: SkillContext) -> Gained:
        source, before = source_named(self.block, ctx.bot.lore), ctx.bot.state.inventory
        held, gain, dug = ctx.count(*source.items), 0, 0
        ctx.reserved_foods.update(source.items)
        while gain < self.quantity:
            if not has_tool(ctx, source):
                await obtain(ctx, source.tools[0], 1)
            more = await harvest(ctx, source, self.quantity - gain, SIGHT_BLOCKS, wet_only=True)
            if not more:
                got = f"got {gain} of {self.quantity}, and " if gain else ""
                raise SkillError(
                    f"{got}there is no {self.block} under water that the bot can get to "
                    f"within {SIGHT_BLOCKS} blocks"
                )
            dug += more
            gain = ctx.count(*source.items) - held if source.items else dug
        return gained_since(ctx, before, source.items)
