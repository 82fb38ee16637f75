"""What a team carries, against what a structure takes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from policies.skills.building.blueprint import FALLING
from policies.skills.building.matter import FLOOR, matter_of
from policies.skills.job import Job, SkillError, together
from policies.skills.loads import LOAD_SLOTS, load_of, slots_for
from policies.skills.lore import listed
from policies.skills.primitives import Licence
from policies.skills.supply import obtain

_REACHED_LAYERS = 6
_USUAL_SCAFFOLDING = Licence().scaffolding
_GATHERED_SLOTS = 28
"""The rest of an inventory is for tools and what is dug on the way."""
_GEAR_SLOTS = 12
_GOODS_SLOTS = 8
_PILLAR_SLOTS = 4
_LOW_COUNT = 256
"""Half of it lasts for any one stint."""
_ROUNDS = 4
_LEAST_DIRT = 12


def carried(team: Sequence[Job]) -> Counter[str]:
    """In their inventories and in the store."""
    items = Counter(team[0].bot.store if team else {})
    for job in team:
        items.update(job.bot.state.inventory)
    return items


async def restock(job: Job, due: Mapping[str, int], bots: int, height: int) -> bool:
    """If the bot runs low on what is due, the first by choice, swap its load for a fresh one from
    the store. Says whether it did."""
    bot, owned = job.bot, carried([job])
    lore, inventory = bot.lore, bot.state.inventory
    gear = [i for i in owned if i not in due and (lore.items[i] == 1 or i in lore.foods)]
    # What is in use stays in hand: a tool would come back from the store as new.
    load = Counter({item: inventory[item] for item in gear if item in inventory})
    used_up = {item: min(owned[item], lore.items[item]) for item in gear if item not in load}
    load += load_of(used_up, max(0, _GEAR_SLOTS - slots_for(load, lore)), lore)
    # Later tasks cannot draw on the store, and may need these.
    goods = {i: inventory[i] for i in sorted(inventory.keys() - {*lore.blocks, *due, *gear})}
    load += load_of(goods, _GOODS_SLOTS, lore)
    pillar = {
        item: min(owned[item], 2 * height) for item in _USUAL_SCAFFOLDING if not due.get(item)
    }
    load += load_of(pillar, _PILLAR_SLOTS, lore)
    wanted = {item: min(math.ceil(count / bots), owned[item]) for item, count in due.items()}
    load += load_of(wanted, max(1, LOAD_SLOTS - slots_for(load, lore)), lore)
    if all(2 * job.count(item) >= min(count, _LOW_COUNT) for item, count in load.items()):
        return False
    load.subtract(inventory)
    await bot.restock(load)
    return True


def scaffolding(job: Job, team: Sequence[Job], needed: Counter[str]) -> dict[str, int]:
    """A bot's share of the plain blocks that the team can spare, the best first."""
    spare = carried(team) - needed
    shares = {}
    for item in dict.fromkeys([*_USUAL_SCAFFOLDING, *needed]):
        lore = job.bot.lore
        plain = (
            item in lore.blocks and matter_of(item, lore) & FLOOR and not FALLING.fullmatch(item)
        )
        if plain and job.count(item) and spare[item]:
            share = carried([job])[item] * spare[item] // (spare[item] + needed[item])
            shares[item] = min(share, job.count(item))
    return {item: share for item, share in shares.items() if share}


def missing(team: Sequence[Job], needed: Counter[str], height: int) -> Counter[str]:
    """With dirt for a pillar, if the top is out of reach and nothing else can be spared."""
    short = needed - carried(team)
    if needed and height > _REACHED_LAYERS:
        most = max(sum(scaffolding(job, team, needed).values()) for job in team)
        short += Counter(dirt=max(0, height - most))
    return short


async def gather(team: Sequence[Job], needed: Counter[str], height: int) -> None:
    """Share out the getting of what is missing. Getting one item may use up another."""
    to_carry = needed - Counter(team[0].bot.store)
    bots = math.ceil(slots_for(to_carry, team[0].bot.lore) / _GATHERED_SLOTS)
    if bots > len(team):
        raise SkillError(f"gathering {listed(to_carry)} takes {bots} bots to carry it")
    # Each bot needs dirt of its own, for its pillar and for the way out of its quarry.
    spare = Counter(dirt=len(team) * max(height, _LEAST_DIRT))
    for _ in range(_ROUNDS):
        if not (short := needed + spare - carried(team)):
            return

        async def fetch(job: Job, short: Counter[str] = short) -> None:
            for item, count in short.items():
                await obtain(job, item, job.count(item) + math.ceil(count / len(team)))

        await together(team, fetch)
