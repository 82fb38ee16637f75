"""Counting inventory slots, and choosing what to carry when not everything fits."""

import math
from collections import Counter
from collections.abc import Mapping

from policies.skills.game_data import GameData

SLOTS = 36
CHEST_SLOTS = 27
FILLED_SLOTS = 32
"""The slots that are filled. The others stay free for items that the bot picks up."""


def slots_for(items: Mapping[str, int], game: GameData) -> int:
    return sum(math.ceil(count / game.items[item]) for item, count in items.items())


def pack_stacks(wanted: Mapping[str, int], slots: int, game: GameData) -> Counter[str]:
    """Take one stack of each item in turn, until the slots are full."""
    load: Counter[str] = Counter()
    for _ in range(slots):
        for item, count in wanted.items():
            if slots and load[item] < count:
                load[item] = min(count, load[item] + game.items[item])
                slots -= 1
    return load


def in_chests(items: Mapping[str, int], game: GameData) -> list[Counter[str]]:
    """The items as loads of one chest each. The first holds some of each kind."""
    left, loads = +Counter(items), []
    while left:
        loads.append(pack_stacks(left, CHEST_SLOTS, game))
        left -= loads[-1]
    return loads


def initial_inventory(kit: Mapping[str, int], game: GameData) -> Mapping[str, int]:
    return kit if slots_for(kit, game) <= SLOTS else pack_stacks(kit, FILLED_SLOTS, game)
