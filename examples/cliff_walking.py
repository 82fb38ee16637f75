"""Learn cliff walking by tabular Q-learning: python examples/cliff_walking.py [--episodes 40]"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

from orchestrator.mission import AgentHost, MissionRecordSpec, MissionSpec, WorldState

MOVES = ("movenorth 1", "movesouth 1", "movewest 1", "moveeast 1")
EXPLORATION = 0.05

Table = defaultdict[str, dict[str, float]]


def cell_of(state: WorldState) -> str:
    return str(json.loads(state.observations[-1].text)["cell"])


def play(host: AgentHost, mission: MissionSpec, table: Table, exploration: float) -> str:
    """One episode, from which the table learns. Gives its outcome in words."""
    host.startMission(mission, MissionRecordSpec())
    state = host.getWorldState()
    total, moves = 0.0, 0
    while state.is_mission_running:
        values = table[cell_of(state)]
        exploring = random.random() < exploration
        move = random.choice(MOVES) if exploring else max(MOVES, key=values.__getitem__)
        host.sendCommand(move)
        state = host.step()
        reward = sum(each.getValue() for each in state.rewards)
        goes_on = state.is_mission_running or state.end_description == "lost"
        # A move always has the same outcome, so the learning rate can be 1.
        values[move] = reward + (max(table[cell_of(state)].values()) if goes_on else 0)
        total, moves = total + reward, moves + 1
    return f"{state.end_description} after {moves} moves, with reward {total:g}"


def main() -> None:
    mission = MissionSpec(Path(__file__).with_suffix(".xml").read_text(), True)
    table: Table = defaultdict(lambda: dict.fromkeys(MOVES, 0.0))
    random.seed(0)
    with AgentHost(lockstep=True) as host:
        host.addOptionalIntArgument("episodes", "how many to learn from", 40)
        host.parse(sys.argv)
        if host.receivedArgument("help"):
            sys.exit(host.getUsage())
        for episode in range(1, host.getIntArgument("episodes") + 1):
            print(f"Episode {episode}: {play(host, mission, table, EXPLORATION)}")
        print(f"Without exploring: {play(host, mission, table, 0)}")


if __name__ == "__main__":
    main()
