"""A mission that controllers, or an environment, play a step at a time."""

from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field

from orchestrator.bots.controlled_team import SeeingBot, SteppedTeam
from orchestrator.tasks.missions.control_commands import ControlCommands
from orchestrator.tasks.missions.handlers.observations import carried_over
from orchestrator.tasks.missions.handlers.verbs import MAX_COMMAND_CHARACTERS
from orchestrator.tasks.missions.live_mission import Agent, AgentTick, LiveMission
from orchestrator.tasks.teams.team import Team
from policies.controls import Command, Controls

MAX_STEP_COMMANDS = 100


@dataclass
class Tally:
    """How one agent's mission has gone so far."""

    latest: AgentTick
    reward: float = 0
    refused_commands: int = 0


@dataclass(kw_only=True)
class MissionTeam(Team):
    mission: LiveMission
    tallies: list[Tally] = field(default_factory=list)

    @property
    def score_so_far(self) -> float:
        return sum(tally.reward for tally in self.tallies)

    @property
    def is_over(self) -> bool:
        return all(tally.latest.snapshot.end is not None for tally in self.tallies)

    def under_control(
        self, controls: Controls
    ) -> AbstractAsyncContextManager[SteppedTeam[SeeingBot]]:
        return nullcontext(_SteppedMission(self, controls))

    async def run_tick(self) -> None:
        for agent in self.mission.agents[:]:
            if self.tallies[agent.index].latest.snapshot.end is not None:
                await self.mission.leave(agent)
        for result in await self.mission.run_tick():
            tally = self.tallies[result.agent.index]
            tally.latest = result
            tally.reward += sum(result.snapshot.rewards.values())
            tally.refused_commands += len(result.errors)


class _MissionBot(SeeingBot):
    def __init__(self, tally: Tally, team: MissionTeam, controls: Controls) -> None:
        self.agent: Agent = tally.latest.agent
        super().__init__(self.agent.executor.control, controls)
        self.observed = tally.latest.observation
        self.tally = tally
        self._team = team
        self._commands = ControlCommands(self.agent.executor.role.verbs, controls.ticks_per_step)

    @property
    def alive(self) -> bool:
        return self.tally.latest.snapshot.end is None and not self._team.is_over

    def send(self, action: Command | str) -> None:
        if isinstance(action, str):
            commands = list(filter(None, map(str.strip, action.split(";"))))
        else:
            commands = self._commands.of(action, self.control.sensed)
        kept = [
            each for each in commands[:MAX_STEP_COMMANDS] if len(each) <= MAX_COMMAND_CHARACTERS
        ]
        verbs = self.agent.executor.role.verbs
        in_turn = [n for n, each in enumerate(kept) if verbs.handler_of(each) in verbs.turn_based]
        kept = [each for n, each in enumerate(kept) if n not in in_turn[1:]]
        self.tally.refused_commands += len(commands) - len(kept)
        self.agent.commands += kept


class _SteppedMission(SteppedTeam[_MissionBot]):
    """A step is one round of a turn-based mission."""

    def __init__(self, team: MissionTeam, controls: Controls) -> None:
        super().__init__([_MissionBot(tally, team, controls) for tally in team.tallies])
        self._team = team
        self._ticks_per_step = controls.ticks_per_step

    @property
    def ticks(self) -> int:
        return self._team.mission.tick

    async def step(self, commands: Mapping[int, Command | str]) -> None:
        """It lasts longer than its ticks if its commands need that."""
        for index in self.living:
            self.bots[index].send(commands[index])
            self.bots[index].observed = {}
        self._team.mission.next_round()
        until = self.ticks + self._ticks_per_step
        while playing := [self.bots[index] for index in self.living]:
            if self.ticks >= until and not any(bot.agent.commands for bot in playing):
                return
            await self._team.run_tick()
            for bot in playing:
                bot.observed = carried_over(bot.observed or {}, bot.tally.latest.observation)
