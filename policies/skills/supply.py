"""Getting an item by whatever it takes. The chain is worked out again after every step, so a tool
that breaks or a tree that cannot be reached changes the plan and does not end it."""

from policies.skills.attack import SEARCH_BLOCKS, slay
from policies.skills.chain import Digging, Hunting, OutOfReachError, Smelting, Step, work_out
from policies.skills.harvest import SIGHT_BLOCKS, harvest, is_equipped, prospect, usable
from policies.skills.job import Job, SkillError
from policies.skills.lore import Recipe
from policies.skills.sources import Source, source_named
from policies.skills.workshop import Workshop

_MAX_FRUITLESS_STAGES = {"ore": 200, "other": 12}
_MAX_IDLE_STEPS = 8


async def obtain(job: Job, item: str, count: int) -> None:
    """Go on until the inventory holds `count` of the item."""
    job.uneaten.add(item)
    workshop = Workshop(job)
    search = _Search(job)
    idle_steps = 0
    while job.count(item) < count:
        tick = job.bot.state.tick
        steps = await _chain(job, item, count, workshop)
        job.uneaten.update(each.item for each in steps)
        step = steps[0]
        match step.way:
            case Digging(source):
                await workshop.pack_up()
                await search.dig(source, step.times)
            case Hunting(mobs):
                await _hunt(job, step.item, mobs)
            case Smelting():
                job.report(f"smelts {step.times} {step.item}")
                await workshop.smelt(step.item, step.way, step.times)
            case Recipe():
                job.report(f"crafts {step.times * step.way.count} {step.item}")
                await workshop.craft(step.way, step.times)
        idle_steps = idle_steps + 1 if job.bot.state.tick == tick else 0
        if idle_steps > _MAX_IDLE_STEPS:
            raise SkillError(f"could not get {step.item}")
    await workshop.pack_up()


async def collect(job: Job, source: Source, count: int) -> int:
    """Get `count` more from a source, making its tool when there is none. Returns the gain."""
    job.uneaten.update(source.items)
    search = _Search(job)
    before = job.count(*source.items)
    gain = dug = 0
    while gain < count:
        if not is_equipped(job, source):
            await obtain(job, source.tools[0], 1)
        if source.depth is not None and "coal" not in source.items:
            await _make_torches(job)
        dug += await search.dig(source, count - gain)
        gain = job.count(*source.items) - before if source.items else dug
    return gain


class _Search:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._fruitless_stages = 0

    async def dig(self, source: Source, count: int) -> int:
        """Dig what is near, or else go one stage further. Returns how many blocks were dug."""
        job = self._job
        before = job.count(*source.items)
        dug = await harvest(job, source, count)
        if job.count(*source.items) > before or (dug and not source.items):
            self._fruitless_stages = 0
        elif is_equipped(job, source):
            self._fruitless_stages += 1
            kind = "other" if source.depth is None else "ore"
            if self._fruitless_stages > _MAX_FRUITLESS_STAGES[kind]:
                raise SkillError(f"found no {source.name} that it could get")
            await prospect(job, source)
        return dug


async def _chain(job: Job, item: str, count: int, workshop: Workshop) -> list[Step]:
    bot = job.bot
    trees = await usable(job, source_named("wood", bot.lore).blocks, SIGHT_BLOCKS)
    mobs = [entity.name for entity in await bot.entities(SEARCH_BLOCKS)]
    in_sight = {*(log.name for log in trees[:1]), *mobs, *await workshop.standing()}
    try:
        return work_out(bot.lore, item, count, bot.state.inventory, in_sight)
    except OutOfReachError as error:
        through = "" if error.args[0] == item else f"{item} takes {error.args[0]}, and "
        raise SkillError(f"{through}the bot knows no way to get {error.args[0]}") from None


async def _hunt(job: Job, item: str, mobs: tuple[str, ...]) -> None:
    if not await slay(job, lambda entity: entity.name in mobs):
        raise SkillError(
            f"{item} comes from a {mobs[0]}, and none is within {SEARCH_BLOCKS} blocks"
        )


async def _make_torches(job: Job) -> None:
    """Only from what is at hand: light is not worth a trip."""
    inventory = job.bot.state.inventory
    if "torch" not in inventory:
        steps = work_out(job.bot.lore, "torch", 1, inventory)
        if all(isinstance(step.way, Recipe) for step in steps):
            await obtain(job, "torch", 1)
