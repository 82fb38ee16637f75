"""The `gather`, `mine` and `craft` skills."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from policies.skills.chain import has_way
from policies.skills.harvest import SIGHT_BLOCKS, usable
from policies.skills.job import Job
from policies.skills.lore import known_name, plain_name
from policies.skills.movement import find_player
from policies.skills.primitives import Record
from policies.skills.skill import Quantity, Skill, lore_of
from policies.skills.sources import FAMILY_NAMES, natural_sources, source_name, source_named
from policies.skills.supply import collect, obtain

_YAWS = {"south": 0, "west": 90, "north": 180, "east": 270}
_SHORT_ITEMS = {
    "table": "crafting_table",
    "workbench": "crafting_table",
    "bed": "white_bed",
    **{metal: f"{metal}_ingot" for metal in ("iron", "gold", "copper")},
    **{kind: f"wooden_{kind}" for kind in ("pickaxe", "axe", "shovel", "sword", "hoe")},
    **{f"wood_{kind}": f"wooden_{kind}" for kind in ("pickaxe", "axe", "shovel", "sword", "hoe")},
    **{f"gold_{kind}": f"golden_{kind}" for kind in ("pickaxe", "axe", "shovel", "sword", "hoe")},
}
_OF_ANY_WOOD = (
    *("planks", "log", "slab", "stairs", "door", "trapdoor", "fence", "fence_gate"),
    *("boat", "sign", "button", "pressure_plate"),
)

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
        item, before = await of_nearest_wood(job, name), job.bot.state.inventory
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
        lies_about = name in natural or any(name in each.blocks for each in natural.values())
        dug = (
            lies_about or name in FAMILY_NAMES or (name in lore.blocks and not has_way(lore, name))
        )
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


async def of_nearest_wood(job: Job, name: str) -> str:
    """`planks` are those of the wood that the bot has, or else sees."""
    if name not in _OF_ANY_WOOD:
        return name
    logs = source_named("wood", job.bot.lore).blocks
    woods = [log.removesuffix("_log") for log in logs]
    held = [wood for wood in woods if job.count(f"{wood}_{name}", f"{wood}_log", f"{wood}_planks")]
    seen = [log.name.removesuffix("_log") for log in await usable(job, logs, SIGHT_BLOCKS)]
    return f"{[*held, *seen, 'oak'][0]}_{name}"
