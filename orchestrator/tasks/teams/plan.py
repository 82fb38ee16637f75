"""Hosts a plan of `do`: the team takes its steps, until one fails."""

import base64
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from orchestrator.base.errors import UserError
from orchestrator.bots.crew import game_data_before_login
from orchestrator.bots.plan_file import checked_plan, decode, perform_plan
from orchestrator.fleet import Fleet
from orchestrator.tasks.harness import EpisodeContext
from orchestrator.tasks.options import TaskOptions
from orchestrator.tasks.task_definition import PlacedBlueprint
from orchestrator.tasks.teams.team import PlayTeam, Team
from policies.skills.game_data import GameData
from policies.skills.plan import Plan, team_names


async def check_plan(fleet: Fleet, options: TaskOptions, label: str) -> None:
    _plan_of(options, label, await game_data_before_login(fleet, options))


@asynccontextmanager
async def hosted_plan(
    context: EpisodeContext, options: TaskOptions, size: int
) -> AsyncIterator[PlayTeam]:
    async def play(team: Team) -> None:
        await perform_plan(_plan_of(options, context.id.policy, team.bots[0].lore), team.bots)

    yield play


def _plan_of(options: TaskOptions, label: str, game: GameData) -> Plan:
    """A run keeps the plan's text and the task's structure file, and reads no other file."""
    spec = options.spec_of(label)
    definition = getattr(options, "definition", None)
    placed: PlacedBlueprint | None = definition and definition.blueprint
    with TemporaryDirectory() as folder:

        def stored_copy(structure: str) -> str:
            if not (placed and placed.nbt and Path(placed.structure).name == Path(structure).name):
                raise UserError(
                    f"{spec.name}: a run keeps no copy of {structure[:200]!r}; "
                    "as a policy, a plan builds a design or the task's own blueprint"
                )
            copy = Path(folder, "blueprint.nbt")
            copy.write_bytes(base64.b64decode(placed.nbt))
            return str(copy)

        return checked_plan(
            decode(spec.content or "", spec.name, stored_copy),
            spec.name,
            game,
            team_names(options.team),
        )
