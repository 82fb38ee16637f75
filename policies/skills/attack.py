"""The `attack` skill."""

from collections.abc import Callable

from pydantic import Field, ValidationInfo, field_validator

from policies.skills.harvest import fetch_drops
from policies.skills.job import Job, SkillError
from policies.skills.lore import known_name, plain_name
from policies.skills.primitives import Fight, Record
from policies.skills.protocol import Entity
from policies.skills.skill import Quantity, Skill, lore_of

SEARCH_BLOCKS = 32
_ANY_HOSTILE = ("hostile", "any", "mob", "monster", "enemy")
_FIGHT_TICKS = 600
_MAX_FAILURES = 4


class Slain(Record):
    mobs: list[str]
    health: float


class Attack(Skill):
    """Kill the nearest mob of a type within 32 blocks, or any hostile one. Never a player."""

    action = "attack"
    target: str = Field("hostile", description="a mob such as zombie or cow, or hostile")
    quantity: Quantity = 1

    @field_validator("target")
    @classmethod
    def _check_target(cls, given: str, info: ValidationInfo) -> str:
        if plain_name(given) in ("player", "players"):
            raise ValueError("a bot never attacks a player")
        name = known_name(given, {*lore_of(info).mobs, *_ANY_HOSTILE}, "mob")
        return "hostile" if name in _ANY_HOSTILE else name

    def usual_deadline_s(self) -> float:
        return 120 + 30 * self.quantity

    async def run(self, job: Job) -> Slain:
        mobs: list[str] = []
        while len(mobs) < self.quantity:
            if not (name := await slay(job, self._matches)):
                done = f"killed {len(mobs)} of {self.quantity}, and " if mobs else ""
                kind = "hostile mob" if self.target == "hostile" else self.target
                raise SkillError(f"{done}there is no {kind} within {SEARCH_BLOCKS} blocks")
            mobs.append(name)
            job.report(f"killed {len(mobs)} of {self.quantity}: {name}")
        return Slain(mobs=mobs, health=job.bot.state.health)

    def _matches(self, entity: Entity) -> bool:
        return entity.hostile if self.target == "hostile" else entity.name == self.target


async def slay(job: Job, matches: Callable[[Entity], bool]) -> str | None:
    """Kill the nearest match that can be reached, and pick up its drops if that is safe. Returns
    its type, or None if there is no match."""
    failed: list[int] = []
    while foes := [each for each in await job.bot.entities(SEARCH_BLOCKS) if matches(each)]:
        first = min(foes, key=lambda foe: failed.count(foe.id))
        others = [foe.id for foe in foes if foe is not first and foe.id not in failed]
        acted = await job.attempt(Fight(entity=first.id, others=others), _FIGHT_TICKS)
        if acted.outcome == "done":
            left = await job.bot.entities(2 * SEARCH_BLOCKS)
            fallen = [foe for foe in foes if foe.id not in {each.id for each in left}]
            if not any(each.hostile for each in left):
                await fetch_drops(job)
            return (fallen or foes)[0].name
        failed.append(first.id)
        if len(failed) == _MAX_FAILURES:
            raise SkillError(f"could not kill the {first.name}: {acted.reason}")
    return None
