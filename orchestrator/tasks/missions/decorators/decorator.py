"""The base of the decorators that place the agents, or act while a mission runs."""

from collections.abc import Sequence

from orchestrator.backends.live_world import LiveWorld
from orchestrator.tasks.missions.handlers.role import Role
from orchestrator.tasks.missions.handlers.snapshot import Snapshot
from orchestrator.tasks.missions.reading.cells import BlockPos, volume
from orchestrator.wire.raw_control import BlockRegion

MAX_WATCHED_CELLS = 25_000


class Decorator:
    """`begin` and `update` get the snapshot of each playing agent, and return console commands."""

    takes_turns = False
    """If so, `update` is called on its turn, and not on every tick."""
    compass: BlockPos | None = None
    """Where it makes compasses point, once it has begun."""

    def adapt(self, role: Role) -> None:
        """Give an agent its start, or have it sense what the decorator needs."""

    async def begin(self, world: LiveWorld, snapshots: Sequence[Snapshot]) -> list[str]:
        return []

    def update(self, snapshots: Sequence[Snapshot]) -> list[str]:
        return []


def watched(low: BlockPos, high: BlockPos) -> BlockRegion:
    """A box whose blocks a decorator reads on each tick."""
    if volume(low, high) > MAX_WATCHED_CELLS:
        raise ValueError(f"has bounds of more than {MAX_WATCHED_CELLS:,} blocks")
    return BlockRegion(low=low, high=high, absolute=True)


def blocks_in(region: BlockRegion, snapshots: Sequence[Snapshot]) -> list[str | None]:
    """None for a block that is in no agent's view."""
    views = [snapshot.blocks_in(region) for snapshot in snapshots]
    if None not in views[0]:
        return views[0]
    return [next(filter(None, names), None) for names in zip(*views, strict=True)]
