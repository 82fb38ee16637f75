"""The options of `do`: the number of bots, the seed, their kit, and the mobs to summon."""

import math
import re
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from orchestrator.base.errors import UserError
from orchestrator.inputs.living_options import LivingSetup
from orchestrator.inputs.seeds import Seed
from policies.skills.game_data import GameData, known_name

if TYPE_CHECKING:
    from orchestrator.bots.crew import Crew
    from orchestrator.fleet import Fleet

MAX_BOTS = 32
MAX_MOBS = 64
MAX_KIT_COUNT = 1_000_000
_SUMMONING_BLOCKS = 8
_SUMMONING_HEIGHTS = sorted(range(-8, 9), key=abs)


class DoOptions(LivingSetup):
    seed: Seed | None = Field(None, description="the world's seed; by default 1111")
    bots: int = Field(1, ge=1, le=MAX_BOTS, description="bots, called bot0, bot1 and so on")
    kit: str = Field("", description="what each is given, such as stone_sword,dirt=64")
    summon: str = Field("", description="mobs to put round them at midnight, such as zombie=3")

    @property
    def has_mobs(self) -> bool:
        return self.living or bool(self.summon)

    @property
    def bot_names(self) -> list[str]:
        from policies.skills.plan import team_names

        return list(self.names[: self.bots]) or team_names(self.bots)

    @model_validator(mode="after")
    def _check_scene(self) -> Self:
        if not self.can.makes_worlds and self.summon:
            raise ValueError("--summon needs the embedded or the paper backend")
        if self.summon and self.difficulty == "peaceful":
            raise ValueError("monsters vanish on peaceful; leave --difficulty out with --summon")
        if self.world and self.seed is not None:
            raise ValueError("--world has its own seed; leave --seed out")
        return self

    def kit_in(self, game: GameData) -> dict[str, int]:
        kit = _counts("--kit", self.kit, game.items, "item")
        if max(kit.values(), default=0) > MAX_KIT_COUNT:
            raise UserError(f"--kit takes at most {MAX_KIT_COUNT:,} of an item")
        return kit

    def mobs_in(self, game: GameData) -> dict[str, int]:
        mobs = _counts("--summon", self.summon, game.mobs, "mob")
        if sum(mobs.values()) > MAX_MOBS:
            raise UserError(f"--summon takes at most {MAX_MOBS} mobs")
        return mobs

    @asynccontextmanager
    async def open(self, fleet: "Fleet", game: GameData) -> AsyncIterator["Crew"]:
        from orchestrator.bots.crew import open_crew

        kit, mobs = self.kit_in(game), self.mobs_in(game)
        async with open_crew(fleet, self, self.bots, seed=self.seed, kit=kit) as crew:
            for bot in crew.bots:
                bot.name_team(crew.bots, self.bot_names)
            await self.set_scene(crew, mobs)
            yield crew

    async def set_scene(self, crew: "Crew", mobs: dict[str, int]) -> None:
        if commands := self.living_commands():
            await crew.command(*commands)
        if mobs:
            await _summon(crew, [mob for mob, count in mobs.items() for _ in range(count)])


def _counts(flag: str, text: str, known: Collection[str], kind: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for entry in filter(str.strip, text.split(",")):
        parts = re.fullmatch(r"([^=]+?)(?:[=:]\s*([1-9]\d{0,8})\s*)?", entry)
        if not parts:
            raise UserError(f"{flag}: write NAME or NAME=COUNT, not {entry[:60]!r}")
        try:
            name = known_name(parts[1], known, kind)
        except ValueError as error:
            raise UserError(f"{flag}: {error}") from None
        counts[name] = counts.get(name, 0) + int(parts[2] or 1)
    return counts


async def _summon(crew: "Crew", mobs: list[str]) -> None:
    """Summon the mobs in a ring round the first bot, at night, since the undead burn by day."""
    bot = crew.bots[0]
    x0, y0, z0 = bot.state.cell
    commands = ["time set midnight"]
    for index, mob in enumerate(mobs):
        angle = math.tau * index / len(mobs)
        x = x0 + round(_SUMMONING_BLOCKS * math.cos(angle))
        z = z0 + round(_SUMMONING_BLOCKS * math.sin(angle))
        for y in (y0 + rise for rise in _SUMMONING_HEIGHTS):
            names = await bot.blocks([(x, y - 1, z), (x, y, z), (x, y + 1, z)])
            if [not name or bot.lore.blocks[name].solid for name in names] == [True, False, False]:
                break
        else:
            x, y, z = x0, y0, z0
        commands.append(f"summon minecraft:{mob} {x + 0.5} {y} {z + 0.5}")
    await crew.command(*commands)
