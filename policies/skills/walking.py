"""Walks of any length, in stints, so that progress is reported and torches go up on the way."""

import math
from collections.abc import Sequence

from policies.skills.job import HaltedError, Job, SkillError
from policies.skills.primitives import Approach, Cell, Go, Place

MIN_LIGHT = 8
_STINT_TICKS = 600
_TORCH_STINT_TICKS = 100
_PATIENCE_TICKS = 1_800
_FAR_BLOCKS = 32


async def walk(job: Job, action: Go | Approach) -> None:
    """Raises SkillError if there is no way, or if the bot has long been getting no nearer."""
    nearest, nearest_tick = math.inf, 0
    while True:
        stint = _TORCH_STINT_TICKS if job.count("torch") else _STINT_TICKS
        acted = await job.attempt(action, stint)
        if acted.dug:
            await light_up(job)
        if acted.outcome == "done":
            return
        if acted.outcome == "failed":
            raise SkillError(acted.reason)
        left = _blocks_left(job, action)
        if left < nearest - 0.5:
            nearest, nearest_tick = left, acted.state.tick
        elif acted.state.tick - nearest_tick >= _PATIENCE_TICKS:
            raise SkillError("got no nearer")
        if stint == _STINT_TICKS:
            job.report(f"{left:.0f} blocks to go")


async def walked(job: Job, action: Go | Approach) -> bool:
    """For a caller that has something else to try."""
    try:
        await walk(job, action)
    except HaltedError:
        raise
    except SkillError:
        return False
    return True


async def journey(job: Job, to: Go) -> None:
    """Height matters only at the end, or the bot would tunnel or tower all the way."""
    state = job.bot.state
    if to.y is not None and math.hypot(to.x - state.x, to.z - state.z) > _FAR_BLOCKS:
        await walk(job, to.model_copy(update={"y": None, "within": _FAR_BLOCKS / 2}))
    await walk(job, to)


async def light_up(job: Job) -> None:
    """On a wall by choice, since the floor may be dug next."""
    state = job.bot.state
    if state.light >= MIN_LIGHT or state.in_water or not job.count("torch"):
        return
    x, y, z = state.cell
    for cell in ((x, y + 1, z), (x, y, z)):
        if (await job.attempt(Place(cell=cell, item="torch"))).outcome == "done":
            return


def middle(cell: Sequence[int]) -> tuple[float, float, float]:
    return cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5


def ahead(cell: Cell, yaw: float, blocks: float) -> tuple[int, int]:
    """The (x, z) so far from a cell along one of the game's yaws."""
    angle = math.radians(yaw)
    return round(cell[0] - blocks * math.sin(angle)), round(cell[2] + blocks * math.cos(angle))


def _blocks_left(job: Job, action: Go | Approach) -> float:
    state = job.bot.state
    if isinstance(action, Approach):
        return min(state.distance(middle(cell)) for cell in action.cells)
    return state.distance((action.x, state.y if action.y is None else action.y, action.z))
