"""The shapes of trees and of everything else that stands on the ground.

A shape maps (x, y, z), from the first block above the ground, to a block state.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import product
from random import Random

from biome.terrain.generation.relief import MARGIN

Shape = dict[tuple[int, int, int], str]

# A vine's property names the side on which its support is.
_SIDES = {(1, 0): "west", (-1, 0): "east", (0, 1): "north", (0, -1): "south"}


@cache
def _within(x: float, z: float, radius: float) -> list[tuple[int, int]]:
    square = product(range(-MARGIN, MARGIN + 1), repeat=2)
    return [(i, j) for i, j in square if (i - x) ** 2 + (j - z) ** 2 <= radius**2]


def _disc(shape: Shape, state: str, x: float, y: int, z: float, radius: float) -> None:
    for i, j in _within(x, z, radius):
        shape.setdefault((i, y, j), state)


def _crown(shape: Shape, wood: str, x: float, y: int, z: float, *radii: float) -> None:
    for rise, radius in enumerate(radii):
        _disc(shape, f"{wood}_leaves", x, y + rise, z, radius)


def _post(state: str, height: int, width: int = 1) -> Shape:
    """A wide one starts below the ground, to meet it on a slope."""
    ys = range(0 if width == 1 else -2, height)
    return dict.fromkeys(product(range(width), ys, range(width)), state)


def _hang_vines(shape: Shape, rng: Random, on_logs: float, on_leaves: float) -> Shape:
    for (x, y, z), state in list(shape.items()):
        is_log = state.endswith("_log")
        for (dx, dz), side in _SIDES.items():
            if rng.random() < (on_logs if is_log else on_leaves):
                for drop in range(1 if is_log else 5):
                    place = x + dx, y - drop, z + dz
                    if place in shape or max(abs(x + dx), abs(z + dz)) > MARGIN:
                        break
                    shape[place] = f"vine[{side}=true]"
    return shape


def _round_tree(wood: str, shortest: int, tallest: int, rng: Random) -> Shape:
    height = rng.randint(shortest, tallest)
    shape = _post(f"{wood}_log", height)
    _crown(shape, wood, 0, height - 3, 0, 2.3, 2.3, 1, 1)
    for x, z, (reach, drop) in product((-1, 1), (-1, 1), ((2, 3), (2, 2), (1, 1))):
        if rng.random() < 0.5:
            shape[x * reach, height - drop, z * reach] = f"{wood}_leaves"
    return shape


def _branch(shape: Shape, wood: str, y: int, reach: int, rng: Random) -> tuple[int, int, int]:
    """Grow a rising limb from the trunk, and return its end."""
    angle = rng.uniform(0, math.tau)
    end = 0, y, 0
    for step in range(1, reach + 1):
        end = round(step * math.cos(angle)), y + step, round(step * math.sin(angle))
        shape[end] = f"{wood}_log"
    return end


def _branching_tree(wood: str, radii: tuple[float, ...], rng: Random) -> Shape:
    height = rng.randint(5, 9)
    shape = _post(f"{wood}_log", height)
    _crown(shape, wood, 0, height - 2, 0, *radii)
    for _ in range(rng.randint(1, 3)):
        x, y, z = _branch(shape, wood, rng.randint(3, height - 2), 2, rng)
        _crown(shape, wood, x, y, z, *radii)
    return shape


def _acacia(rng: Random) -> Shape:
    height = rng.randint(3, 5)
    shape = _post("acacia_log", height)
    for radii in ((3.2, 1.5), (2.3, 1))[: rng.randint(1, 2)]:
        x, y, z = _branch(shape, "acacia", height - 1, rng.randint(1, 2), rng)
        _crown(shape, "acacia", x, y, z, *radii)
    return shape


def _spruce(rng: Random) -> Shape:
    height, bare, widest = rng.randint(6, 9), rng.randint(1, 2), rng.choice((2.3, 2.3, 3.2))
    shape = _post("spruce_log", height - 1)
    from_top = (0, 1, 0, 1, 2.3, 1, 2.3, widest, 1, 2.3)[: height + 1 - bare]
    _crown(shape, "spruce", 0, bare, 0, *reversed(from_top))
    return shape


def _pine(rng: Random) -> Shape:
    height = rng.randint(6, 10)
    shape = _post("spruce_log", height)
    _crown(shape, "spruce", 0, height - 3, 0, 1, rng.choice((1, 2.3, 2.3)), 1, 0)
    return shape


def _giant_conifer(crown_blocks: int, rng: Random) -> Shape:
    height = rng.randint(15, 27)
    shape = _post("spruce_log", height, 2)
    radii = (
        1.6 + 2.6 * drop / crown_blocks + drop % 2 * 0.4 for drop in range(crown_blocks, 0, -1)
    )
    _crown(shape, "spruce", 0.5, height - crown_blocks, 0.5, *radii, 1)
    return shape


def _dark_oak(rng: Random) -> Shape:
    height = rng.randint(6, 8)
    shape = _post("dark_oak_log", height, 2)
    for x, z in product(range(-1, 3), repeat=2):
        if rng.random() < 0.17:
            shape |= {(x, height - 2 - y, z): "dark_oak_log" for y in range(rng.randint(2, 4))}
    _crown(shape, "dark_oak", 0.5, height - 2, 0.5, 3.6, 4.4, 3, 1)
    return shape


def _giant_jungle(rng: Random) -> Shape:
    height = rng.randint(12, 28)
    shape = _post("jungle_log", height, 2)
    _crown(shape, "jungle", 0.5, height - 2, 0.5, 4.9, 4, 3)
    for y in range(height // 2, height - 5, 5):
        x, y, z = _branch(shape, "jungle", y, 3, rng)
        _crown(shape, "jungle", x, y, z, 2.3, 1.5)
    return _hang_vines(shape, rng, 0.6, 0.12)


def _jungle_bush(rng: Random) -> Shape:
    shape = _post("jungle_log", 1)
    _crown(shape, "oak", 0, 0, 0, rng.choice((2.3, 2.9)), rng.choice((1, 1.5)), 0)
    return shape


def _swamp_oak(rng: Random) -> Shape:
    height = rng.randint(5, 8)
    shape = _post("oak_log", height)
    _crown(shape, "oak", 0, height - 3, 0, 3.7, 3.7, 2.3, 2.3)
    return _hang_vines(shape, rng, 0, 0.25)


def _mangrove(rng: Random) -> Shape:
    lift = rng.randint(2, 5)
    tree = _branching_tree("mangrove", (2.9, 3.3, 2), rng)
    shape = {(x, y + lift, z): state for (x, y, z), state in tree.items()}
    shape[0, lift - 1, 0] = "mangrove_roots"
    for dx, dz in _SIDES:
        reach = 1
        for y in range(lift, -3, -1):
            shape.setdefault((dx * reach, y, dz * reach), "mangrove_roots")
            if reach < 3 and y > 0 and rng.random() < 0.3:
                reach += 1
                shape.setdefault((dx * reach, y, dz * reach), "mangrove_roots")
    return _hang_vines(shape, rng, 0, 0.1)


def _mushroom(colour: str, rng: Random) -> Shape:
    height, cap = rng.randint(4, 6), f"{colour}_mushroom_block"
    shape = _post("mushroom_stem", height)
    _disc(shape, cap, 0, height, 0, 3.7 if colour == "brown" else 1.5)
    if colour == "red":
        for x, y, z in product(range(-2, 3), range(height - 3, height), range(-2, 3)):
            if (abs(x) == 2) != (abs(z) == 2):
                shape[x, y, z] = cap
    return shape


def _cone(state: str, radius: float, shortest: int, tallest: int, rng: Random) -> Shape:
    height, radius = rng.randint(shortest, tallest), radius * rng.uniform(0.6, 1)
    shape: Shape = {}
    for y in range(-3, height):
        _disc(shape, state, 0, y, 0, radius * math.sqrt(1 - max(y, 0) / height))
    return shape


def _stalk(states: str, shortest: int, tallest: int, rng: Random) -> Shape:
    return _post(rng.choice(states.split()), rng.randint(shortest, tallest))


def _berry_bush(rng: Random) -> Shape:
    return {
        (rng.randint(-2, 2), 0, rng.randint(-2, 2)): "sweet_berry_bush[age=3]" for _ in range(5)
    }


SHAPES: dict[str, Callable[[Random], Shape]] = {
    "oak": partial(_round_tree, "oak", 4, 6),
    "birch": partial(_round_tree, "birch", 5, 7),
    "tall_birch": partial(_round_tree, "birch", 7, 13),
    "jungle": lambda rng: _hang_vines(_round_tree("jungle", 5, 12, rng), rng, 0.6, 0.2),
    "big_oak": partial(_branching_tree, "oak", (1.5, 2.3, 2.3, 1.5)),
    "wide_oak": partial(_branching_tree, "oak", (3.2, 3.7, 3.2, 2)),
    "cherry": partial(_branching_tree, "cherry", (3, 3.7, 3, 2.3)),
    "acacia": _acacia,
    "spruce": _spruce,
    "pine": _pine,
    "giant_spruce": partial(_giant_conifer, 13),
    "giant_pine": partial(_giant_conifer, 5),
    "dark_oak": _dark_oak,
    "giant_jungle": _giant_jungle,
    "jungle_bush": _jungle_bush,
    "swamp_oak": _swamp_oak,
    "mangrove": _mangrove,
    "red_mushroom": partial(_mushroom, "red"),
    "brown_mushroom": partial(_mushroom, "brown"),
    "ice_spike": partial(_cone, "packed_ice", 2.4, 6, 16),
    "iceberg": partial(_cone, "packed_ice", 4.4, 3, 14),
    "hoodoo": partial(_cone, "terracotta", 4.4, 8, 26),
    "boulder": partial(_cone, "mossy_cobblestone", 2, 2, 3),
    "bamboo": partial(_stalk, "bamboo[age=1]", 5, 15),
    "cactus": partial(_stalk, "cactus", 1, 3),
    "sugar_cane": partial(_stalk, "sugar_cane", 2, 4),
    "flower": partial(_stalk, "dandelion poppy", 1, 1),
    "berry_bush": _berry_bush,
    **{s: partial(_stalk, s, 1, 1) for s in ("grass", "fern", "dead_bush", "melon", "lily_pad")},
}
