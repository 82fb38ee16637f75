"""Reading a plan's JSON and carrying out its steps, for `do` and for a plan that is a policy."""

import json
from collections import Counter
from collections.abc import Callable, Sequence

from orchestrator.base.errors import UserError
from orchestrator.base.terminal import printable
from policies.skills.building.file_names import is_structure_file
from policies.skills.context import Progress
from policies.skills.game_data import GameData, normalise_name
from policies.skills.plan import FORM, Plan, PlanError, read_plan
from policies.skills.plan_schedule import run_steps
from policies.skills.protocol import Bot
from policies.skills.skill import Result, perform

MAX_PLAN_BYTES = 1_000_000


def decode(text: str, file: str, find_structure: Callable[[str], str] = str) -> object:
    """`find_structure` gives the path at which each structure file is to be read."""

    def fields_of(pairs: list[tuple[str, object]]) -> dict[str, object]:
        for key, times in Counter(key for key, _ in pairs).items():
            if times > 1:
                raise UserError(f"{file} gives {key[:60]!r} twice in one object; keep one")
        return dict(pairs) | {
            key: find_structure(value.strip())
            for key, value in pairs
            if normalise_name(key) == "structure"
            and isinstance(value, str)
            and is_structure_file(value)
        }

    try:
        return json.loads(text, object_pairs_hook=fields_of)
    except json.JSONDecodeError as error:
        raise UserError(
            f"{file} is not JSON at line {error.lineno}, column {error.colno}: {error.msg}; JSON "
            "has straight double quotes, no comments, and no comma after a last entry"
        ) from None
    except (RecursionError, ValueError):
        raise UserError(f"{file} is not a plan; write it like {FORM}") from None


def checked_plan(document: object, file: str, game: GameData, bots: Sequence[str]) -> Plan:
    try:
        return read_plan(document, game, bots=bots)
    except PlanError as error:
        raise UserError(printable(f"{file}: {error}")) from None


async def perform_plan(
    plan: Plan, bots: Sequence[Bot], on_progress: Callable[[Progress], None] = lambda _: None
) -> list[list[Result]]:
    """The results of each step. One that waited for a failed one has none."""
    performed: list[list[Result]] = [[] for _ in plan.steps]

    async def run(index: int, takers: Sequence[Bot]) -> bool:
        step = plan.steps[index]
        performed[index] = await perform(
            step.skill, takers, deadline_s=step.deadline_s, on_progress=on_progress, mates=bots
        )
        return all(result.ok for result in performed[index])

    await run_steps(plan.steps, bots, run)
    return performed
