"""`biomefleet mission`"""

import argparse
import json
import logging
import random
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from PIL import Image
from pydantic import Field

from biome.seed import parse_seed
from orchestrator.cli.flags import add_flags, given
from orchestrator.errors import UserError
from orchestrator.inputs.options import Options, UserPath
from orchestrator.inputs.setup import Setup
from orchestrator.inputs.user_files import read_text
from orchestrator.mission import AgentHost, FrameType, MissionException, MissionSpec, WorldState
from orchestrator.mission.document import MAX_XML_BYTES
from orchestrator.mission.host import setup_of
from orchestrator.mission.scenario import Role, Scenario
from orchestrator.mission.session import CLOSED
from orchestrator.readable import printable
from policies.protocol import TICKS_PER_S

_COMMAND_TICKS = 10
_POLL_S = 0.005


class Trial(Options):
    check: bool = Field(False, description="list what is not supported, and play nothing")
    seconds: float = Field(10, gt=0, le=1e6, description="stop after so much game time")
    lockstep: bool = Field(False, description="run as fast as possible, the same way every time")
    commands: str | None = Field(
        None, description='such as "move 1; turn 1", two a second; by default, random moves'
    )
    seed: str | None = Field(None, description="of the world, if the mission has none")
    picture: UserPath | None = Field(None, description="save the last video frame in this PNG")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.xml", help="a Malmo or Vereya mission")
    add_flags(parser, Trial)
    parser.add_argument("--json", action="store_true", help="print the outcome as JSON")
    add_flags(parser, Setup, skip=("mover", "realtime", "instances_per_seed"))


def run(args: argparse.Namespace) -> int:
    """The status is 1 if the mission is refused, or fails."""
    trial, options = Trial.checked(given(args, Trial)), given(args, Setup)
    setup = setup_of(options, lockstep=trial.lockstep)
    try:
        seed = trial.seed and parse_seed(trial.seed)
        spec = MissionSpec(read_text(args.file, MAX_XML_BYTES))
    except MissionException as error:
        raise UserError(f"{args.file}: {error}") from None
    except ValueError as error:
        raise UserError(str(error)) from None
    scenario = Scenario(spec.document, setup)
    if trial.check:
        return _check(scenario, as_json=args.json)
    scenario.insist()
    if trial.picture and not scenario.roles[0].studio.producers:
        raise UserError("--picture needs a mission whose first agent has a VideoProducer")
    logging.basicConfig(format="warning: %(message)s")
    with ExitStack() as stack:
        agents = [
            _Agent(
                stack.enter_context(AgentHost(lockstep=trial.lockstep, seed=seed, **options)),
                role,
                trial,
            )
            for role in scenario.roles
        ]
        for index, agent in enumerate(agents):
            agent.host.startMission(spec, role=index)
        _play(agents, trial)
    if trial.picture:
        Image.fromarray(agents[0].image.squeeze()).convert("RGB").save(trial.picture, "PNG")
    outcomes = [agent.outcome() for agent in agents]
    print(json.dumps({"agents": outcomes}) if args.json else "\n".join(map(_in_words, outcomes)))
    return int(any(agent.failed for agent in agents))


def _check(scenario: Scenario, *, as_json: bool) -> int:
    refusals = sum(finding.refuses for finding in scenario.findings)
    if as_json:
        findings = [finding._asdict() for finding in scenario.findings]
        print(json.dumps({"runs": not refusals, "findings": findings}))
    else:
        for finding in scenario.findings:
            print(f"{'refused' if finding.refuses else 'warning'}: {finding}")
        print("The mission is refused." if refusals else "The mission can run.")
    return int(refusals > 0)


class _Agent:
    def __init__(self, host: AgentHost, role: Role, trial: Trial) -> None:
        self.host = host
        self.state = WorldState(is_mission_running=True)
        self.failed = False
        self.image: Any = None
        self._role = role
        self._script = None if trial.commands is None else iter(trial.commands.split(";"))
        self._random = random.Random(role.name)
        self._due_tick = 0
        self._rewards: Counter[int] = Counter()
        self._observation: dict[str, Any] = {}
        self._errors: list[str] = []
        self._frames = 0

    def take(self, state: WorldState) -> None:
        self.state = state
        for reward in state.rewards:
            self._rewards.update(reward.values)
        for observation in state.observations:
            self._observation = json.loads(observation.text)
        for frame in reversed(state.video_frames):
            if frame.frametype != FrameType.DEPTH_MAP or self.image is None:
                self.image = frame.image
        self._frames += state.number_of_video_frames_since_last_state
        self._errors += [error.text for error in state.errors]
        self.failed |= any("MOD_CRASHED" in each.text for each in state.mission_control_messages)
        if state.is_mission_running and state.tick >= self._due_tick:
            self._due_tick = state.tick + _COMMAND_TICKS
            self.host.sendCommand(next(self._script, "") if self._script else self._random_move())

    def outcome(self) -> dict[str, Any]:
        end = self.state.end_description
        return {
            "name": self._role.name,
            "ticks": self.state.tick,
            "end": None if end == CLOSED else end,
            "reward": self._rewards[0],
            "rewards": dict(self._rewards),
            "frames": self._frames,
            "errors": self._errors,
            "observation": self._observation,
        }

    def _random_move(self) -> str:
        vocabulary = self._role.vocabulary
        moves = [
            f"{verb} {value}"
            for handler in ("ContinuousMovement", "DiscreteMovement")
            for verb in vocabulary.allowed.get(handler, ())
            if verb.startswith(("move", "turn", "strafe"))
            for value in (1, 1, 0, -1)
        ]
        return self._random.choice(moves or [""])


def _play(agents: list[_Agent], trial: Trial) -> None:
    last_tick = round(trial.seconds * TICKS_PER_S)
    stepped = False
    while True:
        for agent in agents[stepped:]:
            agent.take(agent.host.getWorldState())
        tick = max(agent.state.tick for agent in agents)
        if tick >= last_tick or not any(agent.state.is_mission_running for agent in agents):
            return
        if stepped := trial.lockstep:
            agents[0].take(agents[0].host.step(min(_COMMAND_TICKS, last_tick - tick)))
        else:
            time.sleep(_POLL_S)


def _in_words(outcome: dict[str, Any]) -> str:
    end = outcome["end"]
    how = "stopped" if end is None else f"ended ({end})" if end else "ended"
    summary = (
        f"{outcome['name']}: {how} after {outcome['ticks'] / TICKS_PER_S:g} s, "
        f"with reward {outcome['reward']:g} and {outcome['frames']} frames"
    )
    return "\n".join(map(printable, [summary, *(f"  {error}" for error in outcome["errors"])]))
