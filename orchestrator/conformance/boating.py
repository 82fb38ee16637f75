"""The check on boats."""

from orchestrator.conformance.stage import Stage, require
from orchestrator.rules import limit_ticks
from orchestrator.wire.bridge import Waypoint
from policies.protocol import TICKS_PER_S

_POOL_BLOCKS = 24


async def boat(stage: Stage) -> str:
    """Launch a boat, row it over a pool, get out, break it and pick it up."""
    await stage.build(((0, 3, 0), (27, 7, 4), "air"), ((1, 0, 0), (_POOL_BLOCKS, 2, 4), "water"))
    body = await stage.enter((0, 3, 2), {"oak_boat": 1, "stone_axe": 1})
    x, _, z = stage.in_world((27, 3, 2))
    goal = Waypoint(x=x + 0.5, z=z + 0.5, tolerance=1, limit_ticks=limit_ticks(_POOL_BLOCKS))
    moved = await body.move([goal], None, by_boat=True)
    require(not moved.corrections, f"the server put the bot back {moved.corrections} times")
    require(moved.outcome == "arrived", f"the move ended as {moved.outcome}")
    require(body.boat == "held", "the bot lost its boat, or was refused it")
    # Only a rower is this low and this far on so soon: a swimmer takes twice as long.
    _, at_x, at_y, _ = body.track.trail[3]
    pool_x, top_y, _ = stage.in_world((1, 3, 0))
    require(at_x - pool_x > _POOL_BLOCKS * 0.6 and at_y < top_y, "the bot did not row")
    held = await stage.count_items("oak_boat")
    require(held == 1, f"the server gives the bot {held} boats after it has landed, not 1")
    return f"{_POOL_BLOCKS} blocks of water in {moved.tick / TICKS_PER_S:.1f} s, boat in hand"
