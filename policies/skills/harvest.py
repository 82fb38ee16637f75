"""Digging the blocks of a source that are near, and going on to where there may be more."""

from collections.abc import Collection

from policies.skills.job import Job, SkillError
from policies.skills.primitives import Approach, Cell, Dig, Go, Wait
from policies.skills.protocol import Found
from policies.skills.sources import Source
from policies.skills.walking import ahead, middle, walked

SIGHT_BLOCKS = 96
LOOK_AHEAD_BLOCKS = 20
"""How far from its tunnel a bot looks for ore."""
_CANDIDATES = 192
_GOALS = 12
_PITCH_BLOCKS = 3
_MAX_FAILED_APPROACHES = 6
_DROP_RADIUS_BLOCKS = 10
_DROP_SETTLING_TICKS = 12
_FALL_BLOCKS = 32
_FETCH_TICKS = 400
_DIGS_BETWEEN_FETCHES = 12
_TUNNEL_STAGE_BLOCKS = 8
_DESCENT_STAGE_BLOCKS = 12
_COVER_BLOCKS = 3
_SEA_LEVEL = 63
_ROAMING_STAGE_BLOCKS = 80


def is_equipped(job: Job, source: Source) -> bool:
    return not source.tools or job.count(*source.tools) > 0


async def usable(job: Job, blocks: Collection[str], radius: int) -> list[Found]:
    """Those that are safe to dig, nearest first. The nearest may all lie under water."""
    for limit in (_CANDIDATES, 16 * _CANDIDATES):
        found = await job.bot.find_blocks(blocks, radius, limit)
        left = [block for block in found if block.safe and block.cell not in job.shunned]
        if left or len(found) < limit:
            break
    return left


async def harvest(job: Job, source: Source, count: int) -> int:
    """Dig and pick up until there are `count` more, the tool breaks, or none is left in range.
    Returns how many blocks were dug."""
    target = job.count(*source.items) + count
    radius = SIGHT_BLOCKS if source.depth is None else LOOK_AHEAD_BLOCKS
    dug = lying = failures = 0
    while failures < _MAX_FAILED_APPROACHES:
        left = target - job.count(*source.items) if source.items else count - dug
        found = await usable(job, source.blocks, radius) if left > 0 else []
        found = _unclaimed(job, found) if is_equipped(job, source) else []
        at_hand = await _at_hand(job, found)
        if lying and (not at_hand or lying >= min(left, _DIGS_BETWEEN_FETCHES)):
            await fetch_drops(job, source.items)
            job.report(f"has {job.count(*source.items)} of {target} {source.name}")
            lying = 0
        elif at_hand:
            _check_room(job, source)
            job.pitches[job.bot.name] = at_hand.cell
            if (await job.attempt(Dig(cell=at_hand.cell))).outcome == "done":
                dug, lying = dug + 1, lying + bool(source.items)
            else:
                job.shunned.add(at_hand.cell)
        elif not found:
            break
        elif not await _approach(job, source, found):
            failures += 1
    return dug


async def fetch_drops(job: Job, items: Collection[str] | None = None) -> None:
    """Pick up what lies near: these items, or any."""
    await job.do(Wait(ticks=_DROP_SETTLING_TICKS))
    tries: dict[int, int] = {}
    while True:
        drops = [
            entity
            for entity in await job.bot.entities(_DROP_RADIUS_BLOCKS)
            if entity.item and (items is None or entity.item in items)
            if tries.get(entity.id, 0) < 2
        ]
        if not drops:
            return
        drop = drops[0]
        x, y, z = await resting_place(job, (drop.cell[0], round(drop.y), drop.cell[2]))
        # From the next cell is usually near enough.
        within = 0 if drop.id in tries else 1
        tries[drop.id] = tries.get(drop.id, 0) + 1
        await job.attempt(Go(x=x, y=y, z=z, within=within), _FETCH_TICKS)
        await job.do(Wait(ticks=2))


async def resting_place(job: Job, cell: Cell) -> Cell:
    """Where what falls from a cell comes to lie. Paper tells of a falling drop once a second."""
    x, top, z = cell
    names = await job.bot.blocks([(x, top - depth, z) for depth in range(1, _FALL_BLOCKS + 1)])
    for depth, name in enumerate(names):
        if not name or name == "water" or job.bot.lore.blocks[name].solid:
            return x, top - depth, z
    return cell


async def prospect(job: Job, source: Source) -> None:
    """One stage of the search for more: across country, down to an ore's depth, or along it."""
    state = job.bot.state
    heading = job.heading = state.yaw // 90 * 90 if job.heading is None else job.heading
    if source.depth is None:
        x, z = ahead(state.cell, heading, _ROAMING_STAGE_BLOCKS)
        stage = Go(x=x, y=None, z=z, within=_ROAMING_STAGE_BLOCKS / 8)
        job.report(f"looks for {source.name} toward {x}, {z}")
    else:
        # Above the sea there may be no rock to climb in.
        y = min(source.depth, max(state.cell[1], _SEA_LEVEL))
        y = min(
            max(y, state.cell[1] - _DESCENT_STAGE_BLOCKS), state.cell[1] + _DESCENT_STAGE_BLOCKS
        )
        level = abs(y - state.cell[1]) <= _COVER_BLOCKS
        x, z = ahead(state.cell, heading, _TUNNEL_STAGE_BLOCKS if level else _COVER_BLOCKS)
        stage = Go(x=x, y=y, z=z, within=0 if level else 1)
        job.report(f"tunnels for {source.name} toward {x}, {y}, {z}")
    for slack in (0, _COVER_BLOCKS):
        if await walked(job, stage.model_copy(update={"within": stage.within + slack})):
            return
    job.heading = (heading + 90) % 360


def _unclaimed(job: Job, found: list[Found]) -> list[Found]:
    """Bots at one tree pick up each other's drops, so each keeps to another while there is one."""
    others = [cell for name, cell in job.pitches.items() if name != job.bot.name]
    return [block for block in found if not any(_near(block.cell, at) for at in others)] or found


def _near(a: Cell, b: Cell) -> bool:
    return abs(a[0] - b[0]) <= _PITCH_BLOCKS >= abs(a[2] - b[2])


async def _at_hand(job: Job, found: list[Found]) -> Found | None:
    x, y, z = job.bot.state.cell
    for block in found:
        if block.at_hand:
            if block.cell != (x, y - 1, z):
                return block
            [under] = await job.bot.blocks([(x, y - 2, z)])
            if under and job.bot.lore.blocks[under].solid:
                return block
            job.shunned.add(block.cell)
    return None


async def _approach(job: Job, source: Source, found: list[Found]) -> bool:
    state = job.bot.state

    def effort(block: Found) -> float:
        climb = max(0, abs(block.cell[1] - state.y - 1) - 3)
        return state.distance(middle(block.cell)) + 3 * climb + 4 * (not block.exposed)

    cells = [block.cell for block in sorted(found, key=effort)[:_GOALS]]
    job.pitches[job.bot.name] = cells[0]
    if len(job.pitches) > 1:
        cells = [cell for cell in cells if _near(cell, cells[0])]
    if await walked(job, Approach(cells=cells, seeing=True)):
        near = await job.bot.find_blocks(source.blocks, 7, _CANDIDATES)
        if any(block.at_hand and block.safe and block.cell not in job.shunned for block in near):
            return True
        # It was dug on the way, or is seen only from the very middle of this cell.
        job.shunned.add(min(cells, key=lambda cell: job.bot.state.distance(middle(cell))))
        await fetch_drops(job, source.items)
        return True
    if is_equipped(job, source):
        job.shunned.update(cells)
    return False


def _check_room(job: Job, source: Source) -> None:
    stacks = job.bot.lore.items
    open_stack = any(job.count(item) % stacks[item] for item in source.items)
    if source.items and not job.bot.state.free_slots and not open_stack:
        raise SkillError("the inventory is full")
