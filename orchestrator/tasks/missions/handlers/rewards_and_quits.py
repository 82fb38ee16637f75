"""An agent's rewards and quit conditions. They keep count, so each mission reads its own."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from orchestrator.tasks.missions.handlers import mob_triggers, triggers
from orchestrator.tasks.missions.handlers.snapshot import Senses, Snapshot, position_of
from orchestrator.tasks.missions.handlers.triggers import ITEM_COUNTS, Trigger
from orchestrator.tasks.missions.reading.game_names import GameNames
from orchestrator.tasks.missions.reading.xml_reader import XmlNode

Pay = Callable[[Snapshot], float | None]
DEATH = "MALMO_AGENT_DIED"
MAX_CHAT_MATCHES = 100

_SUBJECTS = {
    "TouchingBlockType": "Block",
    "ReachingPosition": "Marker",
    "SendingMatchingChatMessage": "ChatMatch",
    "CatchingMob": "Mob",
    "DamagingEntity": "Mob",
    "CollectingItemQuantity": "Item",
    **{f"{tally}Item": "Item" for tally in ITEM_COUNTS},
}
_COMPASS = "DistanceTraveledToCompassTarget"
_REWARDS = (*_SUBJECTS, "SendingCommand", "MissionEnd", "TimeTaken", "StructureCopying", _COMPASS)
_QUITS = (*_SUBJECTS, "TimeUp", "ReachingCommandQuota")
_DENSITIES = ("PER_TICK", "PER_TICK_ACCUMULATED", "MISSION_END")


class RewardRule(NamedTuple):
    pay: Pay
    shares: dict[str | None, float]
    """Each agent's by its name, and under None that of the agent which earns the reward."""
    dimension: int = 0


class Rules:
    def __init__(self, handlers: XmlNode, names: GameNames, senses: Senses) -> None:
        self.names = names
        self.reward_rules: list[RewardRule] = []
        self.quits: list[tuple[str, Trigger]] = []
        """Each with its description."""
        self._senses = senses
        self._chat_matches = 0
        for node in handlers.children(*(f"RewardFor{kind}" for kind in _REWARDS)):
            with node.checked():
                dimension = node.whole("dimension", 0)
                rules = self._read_rewards(node)
                self.reward_rules += [rule._replace(dimension=dimension) for rule in rules]
        for node in handlers.children(*(f"AgentQuitFrom{kind}" for kind in _QUITS)):
            with node.checked():
                self.quits += self._quits(node)

    def end_of(self, snapshot: Snapshot) -> str | None:
        if snapshot.died:
            return DEATH
        met = [description for description, fires in self.quits if fires(snapshot)]
        return ";".join(filter(None, dict.fromkeys(met))) if met else None

    def rewards_of(
        self, snapshot: Snapshot, earner: str
    ) -> Iterator[tuple[str | None, int, float]]:
        """Who gets each, as `shares` names them, with its dimension and its amount."""
        for pay, shares, dimension in self.reward_rules:
            if (amount := pay(snapshot)) is not None:
                # A share under the earner's own name takes the place of `me`.
                names = (name for name in shares if name or earner not in shares)
                yield from ((name, dimension, amount * shares[name]) for name in names)

    def _read_rewards(self, node: XmlNode) -> Iterator[RewardRule]:
        match kind := node.tag.removeprefix("RewardFor"):
            case "SendingCommand":
                yield _reward_for(node, lambda snapshot: len(snapshot.effects.commands), default=-1)
            case "TimeTaken":
                yield RewardRule(_for_time(node), _shares(node, "rewardDistribution"))
            case "DistanceTraveledToCompassTarget":
                yield RewardRule(_for_approach(node), _shares(node, "rewardDistribution"))
            case "StructureCopying":
                yield RewardRule(_for_copying(node), _shares(node, "rewardDistribution"))
                for ending in node.children("AddQuitProducer"):
                    description = ending.text("description", "")
                    self.quits.append((description, lambda snapshot: snapshot.copy_completed))
            case "MissionEnd":
                shares = _shares(node, "rewardForDeathDistribution")
                for_death = node.number("rewardForDeath", 0)
                yield RewardRule(lambda snapshot: for_death if snapshot.died else None, shares)
                for case in node.children("Reward"):
                    with case.checked():
                        yield _reward_for(case, _ending_as(case.text("description", "")))
            case _:
                plain = kind in ("CollectingItem", "DiscardingItem")
                sparse = node.flag("sparse", default=not plain)
                for subject in node.children(_SUBJECTS[kind]):
                    with subject.checked():
                        yield _reward_for(subject, self._trigger(kind, subject, sparse=sparse))

    def _quits(self, node: XmlNode) -> Iterator[tuple[str, Trigger]]:
        match kind := node.tag.removeprefix("AgentQuitFrom"):
            case "TimeUp":
                yield node.text("description", ""), triggers.timing_out(node)
            case "ReachingCommandQuota":
                description = node.text("description", "")
                if node.text("total", ""):
                    yield description, triggers.commanding(None, node.whole("total"))
                for quota in node.children("Quota"):
                    with quota.checked():
                        verbs = quota.text("commands").lower().split()
                        trigger = triggers.commanding(verbs, quota.whole("quota"))
                        yield quota.text("description", ""), trigger
            case _:
                for subject in node.children(_SUBJECTS[kind]):
                    with subject.checked():
                        trigger = self._trigger(kind, subject, sparse=True)
                        yield subject.text("description", ""), trigger

    def _trigger(self, kind: str, node: XmlNode, *, sparse: bool) -> Trigger:
        match node.tag:
            case "Block":
                return triggers.touching(node, self.names)
            case "Marker":
                return triggers.reaching(node)
            case "Mob" if kind == "CatchingMob":
                return mob_triggers.catching(node, self.names, self._senses)
            case "Mob":
                return mob_triggers.damaging(node, self.names)
            case "ChatMatch":
                self._chat_matches += 1
                if self._chat_matches > MAX_CHAT_MATCHES:
                    raise ValueError(f"is past an agent's limit of {MAX_CHAT_MATCHES}")
                return triggers.saying(node)
        return triggers.counting(node, self.names, kind.partition("Item")[0], sparse=sparse)


def _reward_for(node: XmlNode, trigger: Trigger, default: float | None = None) -> RewardRule:
    shares, reward = _shares(node, "distribution"), node.number("reward", default)
    return RewardRule(lambda now: reward * times if (times := trigger(now)) else None, shares)


def _shares(node: XmlNode, attribute: str) -> dict[str | None, float]:
    shares: dict[str | None, float] = {}
    for party in node.text(attribute, "me:1").split():
        name, _, number = party.rpartition(":")
        try:
            share = float(number)
        except ValueError:
            share = math.nan
        if not (name and abs(share) <= 1e15):
            raise ValueError(f"needs a {attribute} like 'me:0.5 Ada:1', not {party[:40]!r}")
        if name != "me" and name not in node.document.agent_names:
            node.warn(f"gives a share to {name[:40]}, which is no agent's name")
        shares[None if name == "me" else name] = share
    return shares


def _ending_as(description: str) -> Trigger:
    def trigger(snapshot: Snapshot) -> bool:
        ends = [] if snapshot.end is None else snapshot.end.lower().split(";")
        return description.lower() in ends

    return trigger


def _for_time(node: XmlNode) -> Pay:
    initial, delta = node.number("initialReward"), node.number("delta")
    density = node.choice("density", _DENSITIES)

    def pay(snapshot: Snapshot) -> float | None:
        if density == "MISSION_END":
            return None if snapshot.end is None else initial + delta * snapshot.tick
        if not (passed := snapshot.ticks_passed):
            return None
        if density == "PER_TICK":
            return delta * passed
        return sum(initial + delta * tick for tick in range(snapshot.tick - passed, snapshot.tick))

    return pay


def _for_approach(node: XmlNode) -> Pay:
    per_block = node.number("rewardPerBlock")

    def gain(snapshot: Snapshot) -> float:
        before = math.dist(position_of(snapshot.before), snapshot.compass)
        return per_block * (before - snapshot.distance_to(snapshot.compass))

    return _paid(gain, node.choice("density", _DENSITIES))


def _for_copying(node: XmlNode) -> Pay:
    per_block, bonus = node.number("rewardScale", 5), node.number("rewardForCompletion", 200)
    density = node.child("RewardDensity").choice(None, ("PER_BLOCK", "MISSION_END"), "PER_BLOCK")
    return _paid(lambda now: per_block * now.copied_blocks + bonus * now.copy_completed, density)


def _paid(gain: Callable[[Snapshot], float], density: str) -> Pay:
    """Each tick's gain as it comes, or their sum so far: on every tick, or at the end."""
    total = 0.0

    def pay(snapshot: Snapshot) -> float | None:
        nonlocal total
        total += (latest := gain(snapshot))
        if density == "MISSION_END":
            return None if snapshot.end is None else total
        return total if density == "PER_TICK_ACCUMULATED" else latest or None

    return pay
