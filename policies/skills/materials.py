"""The `gather`, `mine`, `craft` and `place` skills."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from policies.skills.harvest import SIGHT_BLOCKS, usable
from policies.skills.job import Job, SkillError
from policies.skills.lore import known_name, plain_name
from policies.skills.movement import find_player
from policies.skills.primitives import Approach, Cell, Dig, Go, Licence, Place, Record
from policies.skills.skill import Across, Height, Quantity, Skill, lore_of
from policies.skills.sources import FAMILY_NAMES, natural_sources, source_name, source_named
from policies.skills.supply import collect, obtain
from policies.skills.walking import journey, middle, walk

_YAWS = {"south": 0, "west": 90, "north": 180, "east": 270}
_SHORT_ITEMS = {
    "table": "crafting_table",
    "workbench": "crafting_table",
    **{metal: f"{metal}_ingot" for metal in ("iron", "gold", "copper")},
    **{kind: f"wooden_{kind}" for kind in ("pickaxe", "axe", "shovel", "sword", "hoe")},
    **{f"wood_{kind}": f"wooden_{kind}" for kind in ("pickaxe", "axe", "shovel", "sword", "hoe")},
    **{f"gold_{kind}": f"golden_{kind}" for kind in ("pickaxe", "axe", "shovel", "sword", "hoe")},
}
_OF_ANY_WOOD = ("planks", "boat", "door", "fence", "sign", "log")
_NEAR_BLOCKS = 24

Direction = Annotated[
    Literal["north", "south", "east", "west"],
    BeforeValidator(lambda given: plain_name(given) if isinstance(given, str) else given),
]


class Gained(Record):
    items: dict[str, int]
    """How many more of each the inventory holds."""


class _Getting(Skill):
    def _gained(self, job: Job, before: dict[str, int], items: tuple[str, ...]) -> Gained:
        gains = {item: job.count(item) - before.get(item, 0) for item in items}
        return Gained(items={item: gain for item, gain in gains.items() if gain > 0})

    async def _collect(self, job: Job, name: str, quantity: int) -> Gained:
        source, before = source_named(name, job.bot.lore), job.bot.state.inventory
        await collect(job, source, quantity)
        return self._gained(job, before, source.items)

    async def _obtain(self, job: Job, name: str, quantity: int) -> Gained:
        item, before = await _of_nearest_wood(job, name), job.bot.state.inventory
        await obtain(job, item, job.count(item) + quantity)
        return self._gained(job, before, (item,))


class Gather(_Getting):
    """Get more of a resource, such as wood, stone, sand or leather, roaming if none is near."""

    action = "gather"
    resource: str
    quantity: Quantity = 1

    @field_validator("resource")
    @classmethod
    def _check_resource(cls, given: str, info: ValidationInfo) -> str:
        lore = lore_of(info)
        name = known_name(given, {*FAMILY_NAMES, *lore.blocks, *lore.items}, "resource")
        return source_name(name, lore) if name in lore.blocks else name

    def usual_deadline_s(self) -> float:
        return 1_200 + 30 * self.quantity

    async def run(self, job: Job) -> Gained:
        lore, name = job.bot.lore, self.resource
        natural = natural_sources(lore)
        lies_about = any(name in source.blocks for source in natural.values())
        if name in FAMILY_NAMES or name in natural or lies_about:
            return await self._collect(job, name, self.quantity)
        dug = name in lore.blocks and name not in lore.recipes and name != "glass"
        return await (self._collect if dug else self._obtain)(job, name, self.quantity)


class Mine(_Getting):
    """Dig more of a block or an ore, such as iron, making the tool that it needs first."""

    action = "mine"
    block: str
    quantity: Quantity = 1
    direction: Direction | None = Field(None, description="of the tunnel")

    @field_validator("block")
    @classmethod
    def _check_block(cls, given: str, info: ValidationInfo) -> str:
        return source_name(given, lore_of(info))

    def usual_deadline_s(self) -> float:
        return 1_800 + 60 * self.quantity

    async def run(self, job: Job) -> Gained:
        if self.direction:
            job.heading = _YAWS[self.direction]
        elif job.commander and (commander := await find_player(job, job.commander)):
            job.heading = round(commander.yaw / 90) % 4 * 90
        return await self._collect(job, self.block, self.quantity)


class CraftItem(_Getting):
    """Make more of an item, getting every ingredient, tool, table and furnace that it needs."""

    action = "craft"
    item: str
    quantity: Quantity = 1

    @field_validator("item")
    @classmethod
    def _check_item(cls, given: str, info: ValidationInfo) -> str:
        name = known_name(given, {*lore_of(info).items, *_SHORT_ITEMS, *_OF_ANY_WOOD}, "item")
        return _SHORT_ITEMS.get(name, name)

    def usual_deadline_s(self) -> float:
        return 1_800 + 60 * self.quantity

    async def run(self, job: Job) -> Gained:
        return await self._obtain(job, self.item, self.quantity)


class Placed(Record):
    block: str
    cell: Cell


class PlaceBlock(Skill):
    """Put a block at a position, beside or on another block, getting one first if need be."""

    action = "place"
    block: str
    x: Across
    y: Height
    z: Across

    @field_validator("block")
    @classmethod
    def _check_block(cls, given: str, info: ValidationInfo) -> str:
        lore = lore_of(info)
        known = {*(lore.blocks.keys() & lore.items.keys()), "table", "planks", "log"} - {"air"}
        name = known_name(given, known, "block")
        return _SHORT_ITEMS.get(name, name)

    def usual_deadline_s(self) -> float:
        return 1_800

    async def run(self, job: Job) -> Placed:
        cell = self.x, self.y, self.z
        block = await _of_nearest_wood(job, self.block)
        if not await _is_there(job, cell, block):
            await obtain(job, block, 1)
            keeping = Licence(scaffolding=[item for item in Licence().scaffolding if item != block])
            if job.bot.state.distance(middle(cell)) > _NEAR_BLOCKS:
                near = Go(x=self.x, y=None, z=self.z, within=_NEAR_BLOCKS / 2, licence=keeping)
                await journey(job, near)
            await _is_there(job, cell, block)
            supports = [
                ((self.x - 1, self.y - 1, self.z - 1), (self.x + 1, self.y + 1, self.z + 1))
            ]
            licence = keeping.model_copy(update={"spare": supports})
            await walk(job, Approach(cells=[cell], reach=3.5, licence=licence))
            if await job.bot.blocks([cell]) not in (["air"], ["cave_air"], ["water"], ["lava"]):
                await job.attempt(Dig(cell=cell))
            await job.do(Place(cell=cell, item=block))
        return Placed(block=block, cell=cell)


async def _is_there(job: Job, cell: Cell, block: str) -> bool:
    """Raises SkillError if another solid block is."""
    [name] = await job.bot.blocks([cell])
    if name and name != block and name != "snow" and job.bot.lore.blocks[name].solid:
        raise SkillError(f"{name} is in the way at {', '.join(map(str, cell))}")
    return name == block


async def _of_nearest_wood(job: Job, name: str) -> str:
    """`planks` are those of the wood that the bot has, or else sees."""
    if name not in _OF_ANY_WOOD:
        return name
    logs = source_named("wood", job.bot.lore).blocks
    woods = [log.removesuffix("_log") for log in logs]
    held = [wood for wood in woods if job.count(f"{wood}_{name}", f"{wood}_log", f"{wood}_planks")]
    seen = [log.name.removesuffix("_log") for log in await usable(job, logs, SIGHT_BLOCKS)]
    return f"{[*held, *seen, 'oak'][0]}_{name}"
