"""Has a crew carry out the plan of `biomefleet do`, and describes what came of each step."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from orchestrator.base.errors import LostError
from orchestrator.bots.crew import game_data_before_login
from orchestrator.bots.do_options import DoOptions
from orchestrator.bots.plan_file import MAX_PLAN_BYTES, checked_plan, decode, perform_plan
from orchestrator.cli.progress import say
from orchestrator.fleet import Fleet
from orchestrator.inputs.user_files import read_text
from policies.settings import TICKS_PER_S
from policies.skills.context import Progress
from policies.skills.plan import PlanStep
from policies.skills.skill import Result

_SKIPPED = "an earlier task failed"


def read_document(file: Path) -> object:
    return decode(read_text(file, MAX_PLAN_BYTES), str(file))


async def carry_out(
    fleet: Fleet, options: DoOptions, document: object, file: Path
) -> dict[str, Any]:
    """Returns what `do --json` prints."""
    game = await game_data_before_login(fleet, options)
    # Only a login tells which version another server runs, so the plan is checked twice.
    checked_plan(document, str(file), game, options.bot_names)
    async with options.open(fleet, game) as crew:
        plan = checked_plan(document, str(file), crew.bots[0].lore, options.bot_names)
        performed = await perform_plan(plan, crew.bots, _say_progress)
        for bot in crew.bots:
            # A bot that was lost is shown as it was last seen.
            with suppress(LostError):
                await bot.observe()
        bots = list(crew.bots)
    steps = [
        _described(step, results) | ({} if step.bot is None else {"bot": bots[step.bot].name})
        for step, results in zip(plan.steps, performed, strict=True)
    ]
    return {
        "ok": all(step["ok"] for step in steps),
        "tasks": steps,
        "inventory": sum((Counter(bot.state.inventory) for bot in bots), Counter()),
        "store": crew.overflow.store,
        "bots": {bot.name: bot.state.model_dump() for bot in bots},
    }


def _say_progress(note: Progress) -> None:
    say(f"{note.tick / TICKS_PER_S:7.1f} s  {note.bot} {note.text}")


def _described(step: PlanStep, results: Sequence[Result]) -> dict[str, Any]:
    reasons = [result.reason for result in results if not result.ok] if results else [_SKIPPED]
    return {
        "action": step.skill.action,
        "parameters": step.skill.model_dump(mode="json", exclude_none=True),
        "ok": not reasons,
        "reason": reasons[0] if reasons else None,
        "ticks": max((result.ticks for result in results), default=0),
        "results": [result.model_dump(mode="json", exclude={"action"}) for result in results],
    }
