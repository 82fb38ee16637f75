"""Making room in a full inventory, by throwing away what is worth least."""

from collections.abc import Collection, Mapping

from policies.skills.context import SkillContext, SkillError
from policies.skills.primitives import EditPermissions, Look, Toss
from policies.skills.walking import ahead

JUNK = (
    *("tuff", "diorite", "granite", "andesite", "calcite", "gravel", "netherrack", "dirt"),
    *("cobbled_deepslate", "cobblestone", "sand", "sandstone", "wheat_seeds", "poisonous_potato"),
    *("spider_eye", "moss_block", "dripstone_block", "pointed_dripstone", "rotten_flesh"),
)
"""What a bot throws away unasked to make room, in that order."""
_NO_JUNK = "the inventory is full, and holds nothing that the bot would throw away"
_FREED_SLOTS = 3
_RESERVED_STACKS = 16
"""A tunnel brings in more than this of a stone that a recipe needed a little of."""
_THROW_BLOCKS = 4
_EYE_BLOCKS = 1.6


def has_room(ctx: SkillContext, item: str, count: int = 1) -> bool:
    """Whether so many fit, counting on the bot's stacks of the item to be full but for one."""
    stack = ctx.bot.lore.items[item]
    return ctx.bot.state.free_slots * stack + -ctx.count(item) % stack >= count


async def make_room(
    ctx: SkillContext, item: str, count: int = 1, keeping: Collection[str] = ()
) -> None:
    """Throw junk away unless so many of an item fit. Raises SkillError if not even one would."""
    if not has_room(ctx, item, count):
        slots = -(-count // ctx.bot.lore.items[item])
        await _throw_junk(ctx, max(_FREED_SLOTS, slots), keeping, item)
    if not has_room(ctx, item):
        raise SkillError(_NO_JUNK)


async def free_slots(ctx: SkillContext, keeping: Collection[str] = ()) -> None:
    """Throw a few stacks of junk away. Raises SkillError if there is none."""
    if not await _throw_junk(ctx, _FREED_SLOTS, keeping):
        raise SkillError(_NO_JUNK)


async def _throw_junk(
    ctx: SkillContext, slots: int, keeping: Collection[str], wanted: str = ""
) -> bool:
    """The bot keeps a stack to bridge with, and one of each item that the skill needs."""
    stacks = ctx.bot.lore.items
    kept = {*keeping, max(EditPermissions().scaffolding, key=ctx.count)}
    thrown = {}
    for junk in dict.fromkeys((*ctx.unwanted, *JUNK)):
        if (held := ctx.count(junk)) and junk != wanted:
            spared = _RESERVED_STACKS if junk in ctx.reserved_foods else junk in kept
            freed = min(slots, max(0, -(-held // stacks[junk]) - spared))
            thrown[junk], slots = min(held, freed * stacks[junk]), slots - freed
    if thrown := {junk: count for junk, count in thrown.items() if count}:
        await throw_away(ctx, thrown)
    return bool(thrown)


async def throw_away(ctx: SkillContext, items: Mapping[str, int]) -> float:
    """Throw items where they fly farthest, behind the bot by choice, lest it pick them up again.
    Returns the yaw of the throw."""
    state, kinds = ctx.bot.state, ctx.bot.lore.blocks
    _, y, _ = state.cell
    clear = {}
    for turn in (180, 90, 270, 0):
        yaw = round(state.yaw / 90) * 90 + turn
        way = [ahead(state.cell, yaw, blocks) for blocks in range(1, _THROW_BLOCKS + 1)]
        names = await ctx.bot.blocks([(x, y + 1, z) for x, z in way])
        clear[yaw] = [bool(name and kinds[name].solid) for name in names]
    yaw = min(clear, key=clear.__getitem__)
    x, z = ahead(state.cell, yaw, _THROW_BLOCKS)
    await ctx.do(Look(x=x + 0.5, y=state.y + _EYE_BLOCKS, z=z + 0.5))
    for item, count in items.items():
        ctx.report(f"throws away {count} {item}")
        await ctx.attempt(Toss(item=item, count=count))
    return yaw
