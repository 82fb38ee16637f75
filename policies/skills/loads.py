"""Choosing what to carry, out of more than an inventory holds."""

import math
from collections import Counter
from collections.abc import Mapping

from policies.skills.lore import Lore

SLOTS = 36
LOAD_SLOTS = 32
"""The others are for what is picked up."""


def slots_for(items: Mapping[str, int], lore: Lore) -> int:
    return sum(math.ceil(count / lore.items[item]) for item, count in items.items())


def load_of(wanted: Mapping[str, int], slots: int, lore: Lore) -> Counter[str]:
    """A stack of each in turn, until the slots are full."""
    load: Counter[str] = Counter()
    for _ in range(slots):
        for item, count in wanted.items():
            if slots and load[item] < count:
                load[item] = min(count, load[item] + lore.items[item])
                slots -= 1
    return load


def first_load(kit: Mapping[str, int], lore: Lore) -> Mapping[str, int]:
    return kit if slots_for(kit, lore) <= SLOTS else load_of(kit, LOAD_SLOTS, lore)
