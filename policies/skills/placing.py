"""The `place` skill."""

from pydantic import ValidationInfo, field_validator

from policies.skills.harvest import resting_place
from policies.skills.job import Job, SkillError
from policies.skills.lore import known_name
from policies.skills.materials import of_nearest_wood
from policies.skills.primitives import Approach, Cell, Dig, Go, Licence, Place, Record
from policies.skills.skill import Across, Height, Skill, lore_of
from policies.skills.supply import obtain
from policies.skills.walking import journey, middle, walk

_NEAR_BLOCKS = 24
_EMPTY = ("air", "cave_air", "water", "lava")
_SIDES = ((0, -1, 0), (0, 1, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))
_FALLING = ("sand", "gravel", "concrete_powder", "anvil")


class Placed(Record):
    block: str
    cell: Cell


class PlaceBlock(Skill):
    """Put a block at a position, getting one first if need be."""

    action = "place"
    block: str
    x: Across
    y: Height
    z: Across

    @field_validator("block")
    @classmethod
    def _check_block(cls, given: str, info: ValidationInfo) -> str:
        lore = lore_of(info)
        known = {*(lore.blocks.keys() & lore.items.keys()), "planks", "log"} - {"air"}
        return known_name(given, known, "block")

    def usual_deadline_s(self) -> float:
        return 1_800

    async def run(self, job: Job) -> Placed:
        cell = self.x, self.y, self.z
        block = await of_nearest_wood(job, self.block)
        if not await _is_there(job, cell, block):
            await obtain(job, block, 1)
            if job.bot.state.distance(middle(cell)) > _NEAR_BLOCKS:
                near = Go(x=self.x, y=None, z=self.z, within=_NEAR_BLOCKS / 2)
                await journey(job, near.model_copy(update={"licence": _licence(block, cell, cell)}))
        if not await _is_there(job, cell, block):
            await _place_on_props(job, cell, block)
        return Placed(block=block, cell=cell)


async def _place_on_props(job: Job, cell: Cell, block: str) -> None:
    """A block in mid-air goes on a column of dirt, which is then taken down."""
    x, y, z = cell
    kinds = job.bot.lore.blocks
    around = await job.bot.blocks([(x + dx, y + dy, z + dz) for dx, dy, dz in _SIDES])
    props: list[Cell] = []
    if not any(name and kinds[name].solid for name in around):
        if not kinds[block].solid or block.endswith(_FALLING):
            raise SkillError(f"{block} would not stay in mid-air at {x}, {y}, {z}")
        props = [(x, level, z) for level in range((await resting_place(job, cell))[1], y)]
        # As many again are for the bot's own tower.
        await obtain(job, "dirt", 2 * len(props) + (block == "dirt"))
    licence = _licence(
        block, (props or [cell])[0], cell, keeping=job.count(block) <= len(props) + 1
    )
    for place, item in (*((prop, "dirt") for prop in props), (cell, block)):
        await walk(job, Approach(cells=[place], licence=licence))
        if (await job.bot.blocks([place]))[0] not in _EMPTY:
            await job.attempt(Dig(cell=place))
        await job.do(Place(cell=place, item=item))
    for prop in reversed(props):
        await walk(job, Approach(cells=[prop], licence=licence))
        await job.do(Dig(cell=prop))


def _licence(block: str, low: Cell, high: Cell, *, keeping: bool = True) -> Licence:
    """It spares the column and what holds it up, and does not spend the block on the way."""
    scaffolding = [item for item in Licence().scaffolding if item != block or not keeping]
    return Licence(scaffolding=scaffolding, spare=[((low[0], low[1] - 1, low[2]), high)])


async def _is_there(job: Job, cell: Cell, block: str) -> bool:
    """Raises SkillError if another solid block is."""
    [name] = await job.bot.blocks([cell])
    if name and name != block and name != "snow" and job.bot.lore.blocks[name].solid:
        raise SkillError(f"{name} is in the way at {', '.join(map(str, cell))}")
    return name == block
