"""A mission in an open world: each tick's commands, decorators, ends and rewards."""

import asyncio
import math
from collections import deque
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field

from orchestrator.backends.console import RefusedError
from orchestrator.base.errors import LostError
from orchestrator.base.terminal import printable
from orchestrator.tasks.missions.handlers.command_executor import CONSOLE_TICKS, CommandExecutor
from orchestrator.tasks.missions.handlers.snapshot import Fields, Snapshot, feet_of
from orchestrator.tasks.missions.handlers.steered_mobs import SteeredMobs
from orchestrator.tasks.missions.handlers.turns import Turns
from orchestrator.tasks.missions.reading.errors import CommandError
from orchestrator.tasks.missions.scenario import Scenario
from orchestrator.tasks.missions.world_setup import AgentLogin

CLOSED = "closed"
OUT_OF_BUDGET = "budget"


@dataclass(eq=False)
class Agent:
    index: int
    executor: CommandExecutor
    login: AsyncExitStack
    commands: deque[str] = field(default_factory=deque)
    """Those that wait to be run."""
    abandoned: bool = False
    """Set it to end the agent's mission on the next tick."""


@dataclass
class AgentTick:
    """What one tick brought an agent."""

    agent: Agent
    snapshot: Snapshot
    observation: Fields
    commands: list[str]
    errors: list[str]


class LiveMission:
    """A mission that is scored has `budget_ticks`. Its agents cannot use the console, its
    turn-based commands need no key, and `next_round` moves the decorators."""

    def __init__(
        self, scenario: Scenario, logins: Sequence[AgentLogin], *, budget_ticks: int | None = None
    ) -> None:
        self.scenario = scenario
        self.tick = 0
        self._world = logins[0][0].world
        self._mobs = SteeredMobs(self._world)
        self._budget_ticks, scored = budget_ticks, budget_ticks is not None
        self.agents = [
            Agent(
                index,
                CommandExecutor(control, role, scenario.names, self._mobs, scored=scored),
                login,
            )
            for index, ((control, login), role) in enumerate(
                zip(logins, scenario.roles, strict=True)
            )
        ]
        """Those that are logged in."""
        self._compass = feet_of(logins[0][0].sensed)
        self._waiting = [each for each in scenario.decorators if each.takes_turns]
        self._due = self._waiting[:0]
        in_turn = [agent for agent in self.agents if agent.executor.role.verbs.turn_based]
        in_turn.sort(key=lambda agent: agent.executor.role.verbs.turn_position)
        self._turns = None if scored else Turns([*self._waiting, *in_turn], scenario.rng)

    async def begin(self) -> list[AgentTick]:
        """What the agents start with."""
        snapshots = await self._snapshots()
        for decorator in self.scenario.decorators:
            if commands := await decorator.begin(self._world, snapshots):
                await self._decorate(commands)
                snapshots = await self._snapshots()
            self._compass = decorator.compass or self._compass
        return [
            self._result(*pair, [], [])
            for pair in zip(self.agents, await self._snapshots(), strict=True)
        ]

    def next_round(self) -> None:
        self._due = self._waiting[:]

    async def run_tick(self) -> list[AgentTick]:
        """Have each agent whose snapshot has an end `leave` before the next."""
        logs = [await self._run_commands(agent) for agent in self.agents]
        executors = [agent.executor for agent in self.agents]
        if self._world.setup.lockstep and any(executor.used_console for executor in executors):
            # A lockstep world would wait for ever for an agent that the console has killed.
            await self._sense_again()
        if all(executor.control.sensed.health > 0 for executor in executors):
            await asyncio.gather(*(executor.run_tick() for executor in executors))
        self.tick += max(executor.ticks_passed for executor in executors)
        await self._mobs.update()
        snapshots = await self._snapshots()
        await self._decorate(self._decorators_commands(snapshots))
        self._find_ends(snapshots)
        self._pay(snapshots)
        return [
            self._result(agent, now, *log)
            for agent, now, log in zip(self.agents, snapshots, logs, strict=True)
        ]

    async def leave(self, agent: Agent) -> None:
        self.agents.remove(agent)
        if self._turns:
            self._turns.remove(agent)
        await agent.login.aclose()

    async def _run_commands(self, agent: Agent) -> tuple[list[str], list[str]]:
        """The commands that there was room for in this tick, and their errors."""
        commands, errors = [], []
        while agent.executor.is_free() and agent.commands:
            commands.append(command := agent.commands.popleft())
            try:
                await self._execute(agent, command)
            except (ValueError, LostError) as error:
                # If the server is gone, the tick says so.
                errors.append(printable(f"{command[:80]!r} did nothing: {error}"))
        return commands, errors

    async def _execute(self, agent: Agent, command: str) -> None:
        verbs, turns = agent.executor.role.verbs, self._turns
        key, _, rest = command.partition(" ")
        if not (turns and verbs.turn_based):
            await agent.executor.execute(command)
        elif turns.current is agent and key == turns.key:
            await agent.executor.execute(rest)
            if verbs.handler_of(rest) in verbs.turn_based:
                turns.pass_on()
        elif verbs.turn_based & {verbs.handler_of(command), verbs.handler_of(rest)}:
            raise CommandError("it needs the turn_key of the agent's present turn")
        else:
            await agent.executor.execute(command)

    async def _snapshots(self) -> list[Snapshot]:
        snapshots = [await agent.executor.take_snapshot(self.tick) for agent in self.agents]
        for snapshot in snapshots:
            snapshot.compass = self._compass
        return snapshots

    def _decorators_commands(self, snapshots: list[Snapshot]) -> list[str]:
        due, self._due = self._due, []
        if self._turns:
            due = [each for each in self._waiting if each is self._turns.current]
            if due:
                self._turns.pass_on()
        acting = (each for each in self.scenario.decorators if not each.takes_turns or each in due)
        return [command for decorator in acting for command in decorator.update(snapshots)]

    async def _decorate(self, commands: list[str]) -> None:
        if commands and self._world.console:
            # Such as for a place beyond the end of the world, or a summons with no room.
            with suppress(RefusedError):
                await self._world.console.run(*commands)
            if not self.tick:
                await self._sense_again(0 if self._world.setup.lockstep else CONSOLE_TICKS)

    async def _sense_again(self, ticks: int = 0) -> None:
        for agent in self.agents:
            agent.executor.collect(await agent.executor.control.step(ticks))

    def _find_ends(self, snapshots: list[Snapshot]) -> None:
        for agent, snapshot in zip(self.agents, snapshots, strict=True):
            ends = [agent.executor.role.rules.end_of(snapshot), agent.executor.end]
            ends += [description for description, fires in self.scenario.quits if fires(snapshot)]
            ends += [CLOSED] * agent.abandoned
            ends += [OUT_OF_BUDGET] * (self.tick >= (self._budget_ticks or math.inf))
            snapshot.end = next((end for end in ends if end is not None), None)
        first = next((each.end for each in snapshots if each.end is not None), None)
        if first is not None and (description := self.scenario.ends_with_any) is not None:
            shared = "; ".join(filter(None, (description, first)))
            for snapshot in snapshots:
                snapshot.end = shared if snapshot.end is None else snapshot.end

    def _pay(self, snapshots: list[Snapshot]) -> None:
        roles = [agent.executor.role for agent in self.agents]
        by_name = {role.name: snapshot for role, snapshot in zip(roles, snapshots, strict=True)}
        for role, snapshot in zip(roles, snapshots, strict=True):
            for name, dimension, amount in role.rules.rewards_of(snapshot, role.name):
                if paid := snapshot if name is None else by_name.get(name):
                    paid.rewards[dimension] = paid.rewards.get(dimension, 0.0) + amount

    def _result(
        self, agent: Agent, snapshot: Snapshot, commands: list[str], errors: list[str]
    ) -> AgentTick:
        observation = agent.executor.role.observer.observe(snapshot)
        observation |= self._turns.fields_for(agent) if self._turns else {}
        return AgentTick(agent, snapshot, observation, commands, errors)
