"""Making an item from what a team holds. The bots learn who holds what from chat alone."""

import re
from collections import Counter

from policies.expert.goals import Done
from policies.skills.context import SkillContext, SkillError
from policies.skills.give import Give
from policies.skills.primitives import Chat, Wait
from policies.skills.production_planner import UnobtainableError, consumed, plan_steps
from policies.skills.skill import Skill

_PATIENCE_TICKS = 1_200
_LISTENING_TICKS = 5
_ITEMS_PER_LINE = 3
"""So many of the longest names fit in a line of chat."""
_HOLDS, _NO_MORE, _WANTS, _HANDED = (
    "I have",
    "That is all I have",
    "give me",
    "I have handed it over",
)


class Pool(Skill):
    """Bring together in the maker's hands whatever the team has that goes into an item."""

    action = "pool"
    item: str
    count: int
    maker: str
    others: tuple[str, ...]

    @property
    def _subject(self) -> str:
        """Each line opens with this, which tells it from the lines of another goal."""
        return f"For {self.count} {self.item}: "

    async def run(self, ctx: SkillContext) -> Done:
        await (self._ask if ctx.bot.name == self.maker else self._offer)(ctx)
        return Done()

    async def _offer(self, ctx: SkillContext) -> None:
        await self._say_counts(ctx, _HOLDS, ctx.bot.state.inventory)
        await self._say(ctx, _NO_MORE)
        asked = f"{ctx.bot.name}, {_WANTS}"
        lines = await self._hear(ctx, self.maker, f"{ctx.bot.name}, thanks")
        try:
            for item, count in _counts(lines, asked).items():
                await Give.model_construct(item=item, quantity=count, player=self.maker).run(ctx)
        finally:
            await self._say(ctx, _HANDED)

    async def _ask(self, ctx: SkillContext) -> None:
        held = {
            name: _counts(await self._hear(ctx, name, _NO_MORE), _HOLDS) for name in self.others
        }
        own = Counter(ctx.bot.state.inventory)
        pooled = sum(held.values(), own)
        try:
            steps = plan_steps(ctx.bot.lore, self.item, self.count, pooled)
        except UnobtainableError:
            steps = []
        tools = {
            next((tool for tool in choices if pooled[tool]), choices[0])
            for step in steps
            for choices in step.option.equipment
            if not any(own[tool] for tool in choices)
        }
        lacking = (consumed(steps) | Counter(tools) | Counter({self.item: self.count})) - own
        for name, items in held.items():
            await self._say_counts(ctx, f"{name}, {_WANTS}", lacking & items)
            await self._say(ctx, f"{name}, thanks")
            lacking -= items
            # One at a time, so that nobody picks up what another has thrown.
            await self._hear(ctx, name, _HANDED)

    async def _hear(self, ctx: SkillContext, player: str, last: str) -> list[str]:
        """A player's lines, once one of them is `last`."""
        for _ in range(_PATIENCE_TICKS * len(self.others) // _LISTENING_TICKS):
            lines = [
                line.text.removeprefix(self._subject)
                for line in ctx.bot.heard
                if line.player == player and line.text.startswith(self._subject)
            ]
            if last in lines:
                return lines
            await ctx.attempt(Wait(ticks=_LISTENING_TICKS))
        raise SkillError(f"{player} did not answer")

    async def _say(self, ctx: SkillContext, text: str) -> None:
        await ctx.do(Chat(text=self._subject + text))

    async def _say_counts(self, ctx: SkillContext, opening: str, counts: dict[str, int]) -> None:
        parts = [f"{count} {item}" for item, count in sorted(counts.items())]
        for first in range(0, len(parts), _ITEMS_PER_LINE):
            await self._say(ctx, f"{opening} {', '.join(parts[first : first + _ITEMS_PER_LINE])}")


def _counts(lines: list[str], opening: str) -> Counter[str]:
    text = " ".join(line.removeprefix(opening) for line in lines if line.startswith(opening))
    return Counter({item: int(count) for count, item in re.findall(r"(\d+) (\w+)", text)})
