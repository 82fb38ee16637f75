"""What rewards and quit conditions wait for. A trigger says how often it fired in a tick."""

import math
from collections import Counter
from collections.abc import Callable

from pydantic_core import SchemaError, SchemaValidator, core_schema

from orchestrator.tasks.missions.handlers.snapshot import Snapshot, carried
from orchestrator.tasks.missions.reading.cells import BlockPos
from orchestrator.tasks.missions.reading.game_names import GameNames
from orchestrator.tasks.missions.reading.xml_reader import XmlNode
from policies.protocol import TICKS_PER_S

Trigger = Callable[[Snapshot], float]
TICK_MS = 1_000 / TICKS_PER_S

MAX_REGEX_CHARACTERS = 1_000
_BEHAVIOURS = ("onceOnly", "oncePerBlock", "oncePerTimeSpan", "constant")
ITEM_COUNTS: dict[str, Callable[[Snapshot], Counter[str]]] = {
    "Collecting": lambda snapshot: snapshot.collected,
    "Discarding": lambda snapshot: snapshot.discarded,
    "Crafting": lambda snapshot: snapshot.effects.crafted,
    "Smelting": lambda snapshot: snapshot.effects.smelted,
    "Possessing": lambda snapshot: carried(snapshot.sensed),
}


def touching(node: XmlNode, names: GameNames) -> Trigger:
    wanted = names.members("block", node)
    behaviour = node.choice("behaviour", _BEHAVIOURS, "oncePerBlock")
    cooldown_ticks = node.number("cooldownInMs", 1_000, low=0) / TICK_MS
    touched: set[BlockPos] = set()
    last_tick = -math.inf

    def trigger(snapshot: Snapshot) -> int:
        nonlocal last_tick
        times = 0
        for cell, name in snapshot.touching():
            spent = {
                "onceOnly": bool(touched),
                "oncePerBlock": cell in touched,
                "oncePerTimeSpan": snapshot.tick - last_tick <= cooldown_ticks,
            }
            if name in wanted and not spent.get(behaviour):
                touched.add(cell)
                last_tick = snapshot.tick
                times += 1
        return times

    return trigger


def reaching(node: XmlNode) -> Trigger:
    spot, tolerance = node.position(), node.number("tolerance", 0.5, low=0)
    oneshot, reached = node.flag("oneshot", default=True), False

    def trigger(snapshot: Snapshot) -> int:
        nonlocal reached
        fires = snapshot.distance_to(spot) <= tolerance and not (oneshot and reached)
        reached |= fires
        return fires

    return trigger


def counting(node: XmlNode, names: GameNames, tally: str, *, sparse: bool) -> Trigger:
    """Once for each item up to the `amount`, or if sparse only when the amount is reached."""
    wanted = names.members("item", node)
    amount = node.whole("amount", 1 if sparse else 10**15, low=1)
    total = gained = 0

    def count(items: Counter[str]) -> int:
        return sum(n for name, n in items.items() if name in wanted)

    def trigger(snapshot: Snapshot) -> int:
        nonlocal total, gained
        gained += count(ITEM_COUNTS[tally](snapshot))
        # What an agent starts with is not counted as possessed.
        gained -= count(carried(snapshot.before)) if tally == "Possessing" else 0
        before, total = total, min(amount, max(total, gained))
        return before < amount == total if sparse else total - before

    return trigger


def timing_out(node: XmlNode) -> Trigger:
    limit_ticks = node.number("timeLimitMs", low=0) / TICK_MS
    return lambda snapshot: snapshot.tick >= limit_ticks


def commanding(verbs: list[str] | None, quota: int) -> Trigger:
    sent = 0

    def trigger(snapshot: Snapshot) -> int:
        nonlocal sent
        used = (command.split()[0].lower() for command in snapshot.effects.commands)
        sent += sum(verbs is None or verb in verbs for verb in used)
        return sent >= quota

    return trigger


def saying(node: XmlNode) -> Trigger:
    node.ignore("description")
    if len(regex := node.text("regex")) > MAX_REGEX_CHARACTERS:
        raise ValueError(f"has a regex of more than {MAX_REGEX_CHARACTERS:,} characters")
    try:
        # Pydantic's engine takes linear time, where `re` can backtrack without end.
        pattern = SchemaValidator(core_schema.str_schema(pattern=f"(?i)^(?:{regex})$"))
    except SchemaError as error:
        cause = str(error).splitlines()[-1].strip().rpartition("rror: ")[2]
        raise ValueError(f"has a bad regex: {cause}") from None
    return lambda snapshot: sum(map(pattern.isinstance_python, snapshot.effects.said))
