"""Whatever is written in a mission, a command or a weights file, the answer is a clear one."""

import json
import re
from contextlib import suppress
from pathlib import Path
from random import Random

from orchestrator.mission import AgentHost, MissionException, MissionSpec
from orchestrator.mission.verbs import VERBS
from policies.learning.weights import SHIPPED_FOLDER, parse_weights
from tests.support.missions import agent, maze, start, xml

ROUNDS = 15
WORDS = [
    *("", " ", "0", "1", "-1", "3", "0.5", "-0", "1e9", "1e999", "nan", "inf", "9" * 30, "²", "٣"),
    *(
        "true",
        "air",
        "wool",
        "fence",
        "stone dirt",
        "RED",
        "é",
        "~",
        "~.",
        "-",
        "@a",
        "@p",
        "35:99",
    ),
    *(
        "minecraft:",
        "a[b=c]",
        "{",
        "}",
        "[]",
        "null",
        ";",
        ",",
        "*",
        "3*",
        "(",
        "random",
        "9" * 5000,
    ),
]
HANDLERS = """<ObservationFromGrid><Grid name="g"><min x="0" y="0" z="0"/><max x="1" y="1" z="1"/>
  </Grid></ObservationFromGrid><VideoProducer><Width>8</Width><Height>8</Height></VideoProducer>
  <RewardForSendingMatchingChatMessage><ChatMatch reward="1" regex="a"/>
  </RewardForSendingMatchingChatMessage><AgentQuitFromTimeUp timeLimitMs="5"/>"""
DRAWING = """<DrawSphere x="0" y="9" z="0" radius="1" type="log" variant="oak" face="UP"/>
  <DrawEntity x="0" y="4" z="0" type="Pig" yaw="0"/><DrawItem x="0" y="4" z="0" type="fish"/>"""


def mutations(text, value):
    """The text with one or two of its values replaced."""
    rng, spans = Random(0), [found.span() for found in re.finditer(value, text)]
    for _ in range(ROUNDS):
        changed = text
        for begin, end in sorted(rng.sample(spans, rng.randint(1, 2)), reverse=True):
            changed = changed[:begin] + rng.choice(WORDS) + changed[end:]
        yield changed


def test_missions():
    kit = '<InventoryItem slot="0" type="dirt" quantity="2"/>'
    waypoints = '<Waypoints quantity="1"><WaypointBlock type="ice"/></Waypoints>'
    texts = [xml(agent(HANDLERS, inventory=kit), DRAWING, maze(3, 3, more=waypoints))]
    texts.append((Path(__file__).parents[3] / "examples/cliff_walking.xml").read_text())
    for text in texts:
        for changed in mutations(text, r'(?<==")[^"]*|(?<=>)[^<\s]+'):
            with suppress(MissionException):
                MissionSpec(changed, True)


def test_flat_worlds():
    layers = json.dumps({"layers": [{"block": "stone", "height": 3}], "biome": "plains"})
    for text in ("3;7,2*minecraft:dirt,3x35:14;1;village(size=1)", layers):
        for changed in mutations(text, r'"\w+"|\w+|\W'):
            with suppress(MissionException):
                MissionSpec(xml(world=f"<FlatWorldGenerator generatorString='{changed}'/>"), True)


def test_commands_never_end_a_mission():
    rng, handlers = Random(0), [f"<{name}Commands/>" for name in VERBS if name != "MissionQuit"]
    verbs = [verb for listed in VERBS.values() for verb in listed]
    verbs += [f"chat /{verb}" for verb in ("effect", "fill", "give", "setblock", "summon", "time")]
    with AgentHost(lockstep=True) as host:
        start(
            host, agent("".join(handlers)).replace("<AgentSection", '<AgentSection mode="Creative"')
        )
        for _ in range(ROUNDS):
            verb = rng.choice(verbs)
            command = " ".join([verb, *rng.choices(WORDS, k=rng.choice([0, 1, 1, 2, 3, 4]))])
            host.sendCommand(command)
            state = host.step()
            assert state.is_mission_running, (command, state.end_description)


def test_weights():
    text = (SHIPPED_FOLDER / "scout-los.json").read_text().partition(',\n  "training"')[0] + "}"
    for changed in mutations(text, r'(?<=: )[^,]+|"\w+"|[\[\]]'):
        try:
            weights = parse_weights(changed, "w.json")
        except ValueError as error:
            assert len(str(error).splitlines()) == 1  # noqa: PT017
        else:
            assert [len(row) for row in weights.values] == [24]
