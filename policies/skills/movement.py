"""The `pathfind` and `follow` skills."""

from pydantic import Field

from policies.protocol import TICKS_PER_S
from policies.skills.job import Job, SkillError
from policies.skills.primitives import Chase, Go, Licence, Record, Wait
from policies.skills.protocol import Entity
from policies.skills.skill import Across, Height, Seconds, Skill
from policies.skills.walking import journey

_PLAYER_SIGHT_BLOCKS = 128
_WHOEVER = ("me", "nearest", "player")
_FOLLOWING_BLOCKS = 3
_GLANCE_TICKS = 5
_CHASE_TICKS = 100
_PATIENCE_TICKS = 10 * TICKS_PER_S


class Arrived(Record):
    x: float
    y: float
    z: float


class Pathfind(Skill):
    """Go to a position, digging and scaffolding as needed. Leave y out to stay on the ground."""

    action = "pathfind"
    x: Across
    y: Height | None = None
    z: Across

    def usual_deadline_s(self) -> float:
        return 1_800

    async def run(self, job: Job) -> Arrived:
        try:
            await journey(job, Go(x=self.x, y=self.y, z=self.z, within=1))
        except SkillError as error:
            raise type(error)(
                f"{error}; stopped at {', '.join(map(str, job.bot.state.cell))}"
            ) from None
        state = job.bot.state
        return Arrived(x=state.x, y=state.y, z=state.z)


class Followed(Record):
    player: str
    distance: float


class Follow(Skill):
    """Stay within 3 blocks of a player for a time."""

    action = "follow"
    player: str = Field(min_length=1, max_length=32, description="a name, or me")
    seconds: Seconds = 30

    def usual_deadline_s(self) -> float:
        return self.seconds + 10

    async def run(self, job: Job) -> Followed:
        bot = job.bot
        end = bot.state.tick + round(self.seconds * TICKS_PER_S)
        name = self.player.strip()
        leader = await find_player(job, job.commander if name.lower() in _WHOEVER else name)
        if not leader or not leader.player:
            raise SkillError(f"no player called {name} is in sight")
        name, lost_at = leader.player, None
        job.report(f"follows {name}")
        # The ground near a player is likely to be theirs.
        gently = Licence(dig=False)
        while (left := end - bot.state.tick) > 0:
            if leader and _distance(job, leader) > _FOLLOWING_BLOCKS:
                chase = Chase(entity=leader.id, within=_FOLLOWING_BLOCKS - 0.5, licence=gently)
                lost = (await job.attempt(chase, min(left, _CHASE_TICKS))).outcome == "failed"
            else:
                lost = leader is None
                await job.do(Wait(ticks=min(left, _GLANCE_TICKS)))
            lost_at = (lost_at or bot.state.tick) if lost else None
            if lost_at and bot.state.tick - lost_at > _PATIENCE_TICKS:
                raise SkillError(f"found no way to {name}" if leader else f"lost sight of {name}")
            leader = await find_player(job, name)
        if not leader:
            raise SkillError(f"lost sight of {name}")
        return Followed(player=name, distance=_distance(job, leader))


async def find_player(job: Job, name: str | None) -> Entity | None:
    """By name in any case, or else the nearest."""
    for entity in await job.bot.entities(_PLAYER_SIGHT_BLOCKS):
        if entity.player and (name or entity.player).lower() == entity.player.lower():
            return entity
    return None


def _distance(job: Job, entity: Entity) -> float:
    return job.bot.state.distance((entity.x, entity.y, entity.z))
