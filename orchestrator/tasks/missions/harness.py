"""Plays a mission file with a `Controller` for each agent, and scores their total reward."""

import asyncio
from collections.abc import Sequence
from random import Random

from orchestrator.backends.live_world import WorldSpec
from orchestrator.backends.world_source import WorldSource, load_source
from orchestrator.base.errors import PolicyError, UserError
from orchestrator.tasks.episode_id import EpisodeId
from orchestrator.tasks.harness import EpisodeContext, Harness
from orchestrator.tasks.missions.live_mission import LiveMission
from orchestrator.tasks.missions.options import MissionTaskOptions
from orchestrator.tasks.missions.reading.errors import MissionException
from orchestrator.tasks.missions.reading.xml_reader import Document
from orchestrator.tasks.missions.scenario import Scenario
from orchestrator.tasks.missions.stepped_mission import MissionTeam, Tally
from orchestrator.tasks.missions.task import mission_task
from orchestrator.tasks.missions.world_setup import set_up, starts_of
from orchestrator.tasks.policy_host.loader import inspect_policy
from orchestrator.tasks.policy_host.spec import CheckedPolicy
from orchestrator.tasks.result import Result, Termination
from orchestrator.tasks.teams.table import hosted_team
from orchestrator.tasks.teams.workers import with_figures


class MissionHarness(Harness[MissionTaskOptions]):
    def scenario(self, episode: EpisodeId) -> Scenario:
        """Call it in a thread. Every policy meets the same mazes and buildings."""
        rng = Random(_random_seed(episode))
        scenario = Scenario(Document(self.options.definition), self.options, rng)
        try:
            scenario.raise_if_refused()
        except MissionException as error:
            raise UserError(f"{self.options.task}: {error}") from None
        return scenario

    async def check_policies(self) -> dict[str, CheckedPolicy]:
        scenario = await asyncio.to_thread(self.scenario, EpisodeId("", None, 0))
        for finding in scenario.findings:
            self.fleet.log.warning("notice", text=f"{self.options.task}: {finding}")
        checked = {}
        for label in self.options.policies:
            if is_class := self.options.spec_of(label).kind == "class":
                traits, checked[label] = await inspect_policy(self.fleet, self.options, label)
            if not is_class or traits.kind != "Controller":
                raise UserError(
                    f"{label} cannot play a mission; give a Controller, as --policies file.py:Class"
                )
        return checked

    def plays_seeds_terrain(self, episode: EpisodeId) -> bool:
        outline = self.options.outline
        return not (outline.flat or outline.has_seed) or bool(self.options.world)

    def world_spec(self, source: WorldSource | None, episodes: Sequence[EpisodeId]) -> WorldSpec:
        [episode] = episodes
        scenario = self.scenario(episode)
        own = scenario.seed is not None and not self.options.world
        source = scenario.flat_world or (None if own else source) or load_source(scenario.seed or 0)
        return WorldSpec(
            source, starts_of(scenario, source, source.dry_land()), _random_seed(episode)
        )

    async def play(self, context: EpisodeContext) -> Result:
        assert context.world
        options, error = self.options, None
        scenario = await asyncio.to_thread(self.scenario, context.id)
        async with (
            hosted_team(context, options, options.team) as play,
            set_up(context.world, scenario, context.log, all_see=True) as logins,
        ):
            mission = LiveMission(scenario, logins, budget_ticks=options.budget_ticks)
            tallies = list(map(Tally, await mission.begin()))
            team = MissionTeam(
                (), options.outline.summary, context, options, mission=mission, tallies=tallies
            )
            async with context.recording(*(control.bot for control, _ in logins)):
                try:
                    await play(team)
                except PolicyError as failure:
                    error = failure
                # Or a policy could escape the mission's penalties by failing.
                while not team.is_over:
                    await team.run_tick()
        return with_figures(self._result(team, error), team)

    def _result(self, team: MissionTeam, error: PolicyError | None) -> Result:
        ends, ticks = [tally.latest.snapshot.end for tally in team.tallies], team.mission.tick
        died = [tally.latest.snapshot.died for tally in team.tallies]
        ending: Termination = "budget" if ticks >= self.options.budget_ticks else "finished"
        return mission_task(self.options).result_of(
            team.context.id,
            self.options,
            "policy_failed" if error else "died" if all(died) else ending,
            error=str(error) if error else None,
            score=team.score_so_far,
            deaths=sum(died),
            ticks=ticks,
            rewards=[tally.reward for tally in team.tallies],
            ends=ends,
            refused_commands=sum(tally.refused_commands for tally in team.tallies),
        )


def _random_seed(episode: EpisodeId) -> int:
    return episode._replace(policy="").random_seed("world")
