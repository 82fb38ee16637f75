"""The flat world of the simple orders. The bot starts at 0, 64, 0."""

from functools import cache

from biome.terrain.flat import Fill, FlatTerrain, Patch
from orchestrator.backends.world_source import WorldSource


@cache
def orders_source() -> WorldSource:
    trunks = [Fill("oak_log", (x, 64, z), (x, 67, z)) for x in (-12, -9, -6) for z in (-10, -7)]
    heaps = [
        Fill("sand", (-10, 63, 6), (-7, 63, 9)),
        Fill("stone", (8, 64, -12), (12, 65, -9)),
        Fill("coal_ore", (10, 64, -5), (12, 65, -5)),
        Fill("iron_ore", (13, 64, -2), (13, 65, 0)),
    ]
    # In cells of 4 blocks: a desert from x 160 eastward, and a jungle from z -240 northward.
    patches = [Patch("desert", 40, -30, 60, 60), Patch("jungle", -30, -120, 60, 60)]
    terrain = FlatTerrain(patches=patches, fills=trunks + heaps)
    return WorldSource("the orders' terrain", 0, terrain, terrain)
