"""What a team carries, against what a structure takes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from policies.skills.building.blueprint import FALLING
from policies.skills.building.matter import FLOOR, matter_of
from policies.skills.job import Job, SkillError, together
from policies.skills.primitives import Licence
from policies.skills.supply import obtain

_REACHED_LAYERS = 6
_USUAL_SCAFFOLDING = Licence().scaffolding
_LOAD_SLOTS = 28
"""The rest of an inventory is for tools and what is dug on the way."""
_ROUNDS = 4


def carried(team: Sequence[Job]) -> Counter[str]:
    return sum((Counter(job.bot.state.inventory) for job in team), Counter[str]())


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
            shares[item] = job.count(item) * spare[item] // (spare[item] + needed[item])
    return {item: share for item, share in shares.items() if share}


def missing(team: Sequence[Job], needed: Counter[str], height: int) -> Counter[str]:
    """With dirt for a pillar, if the top is out of reach and nothing else can be spared."""
    short = needed - carried(team)
    if needed and height > _REACHED_LAYERS:
        most = max(sum(scaffolding(job, team, needed).values()) for job in team)
        short += Counter(dirt=height - most)
    return short


def listed(items: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {item}" for item, count in Counter(items).most_common())


async def gather(team: Sequence[Job], needed: Counter[str], height: int) -> None:
    """Share out the getting of what is missing. Getting one item may use up another."""
    stacks = team[0].bot.lore.items
    slots = sum(math.ceil(count / stacks[item]) for item, count in needed.items())
    if slots > _LOAD_SLOTS * len(team):
        bots = math.ceil(slots / _LOAD_SLOTS)
        raise SkillError(f"gathering {listed(needed)} takes {bots} bots to carry it")
    for _ in range(_ROUNDS):
        if not (short := missing(team, needed, height)):
            return

        async def fetch(job: Job, short: Counter[str] = short) -> None:
            for item, count in short.items():
                share = count if item == "dirt" and not needed[item] else count / len(team)
                await obtain(job, item, job.count(item) + math.ceil(share))

        await together(team, fetch)
