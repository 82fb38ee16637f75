"""An agent's rewards and quit conditions. They keep count, so each mission reads its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from orchestrator.mission import triggers
from orchestrator.mission.catalogue import Catalogue
from orchestrator.mission.document import Node
from orchestrator.mission.moment import Moment
from orchestrator.mission.triggers import TALLIES, Trigger

Payment = Callable[[Moment], float | None]
DEATH = "MALMO_AGENT_DIED"
MAX_CHAT_MATCHES = 100

_SUBJECTS = {
    "TouchingBlockType": "Block",
    "ReachingPosition": "Marker",
    "SendingMatchingChatMessage": "ChatMatch",
    **{f"{tally}Item": "Item" for tally in TALLIES},
}
_REWARDS = (*_SUBJECTS, "SendingCommand", "MissionEnd", "TimeTaken")
_QUITS = (*_SUBJECTS, "TimeUp", "ReachingCommandQuota")


@dataclass
class Rules:
    names: Catalogue
    payments: list[tuple[int, Payment]] = field(default_factory=list)
    """Each with its dimension."""
    quits: list[tuple[str, Trigger]] = field(default_factory=list)
    """Each with its description."""
    _chat_matches: int = 0

    def read(self, handlers: Node) -> None:
        for node in handlers.children(*(f"RewardFor{kind}" for kind in _REWARDS)):
            with node.checked():
                dimension = node.whole("dimension", 0)
                self.payments += [(dimension, payment) for payment in self._payments(node)]
        for node in handlers.children(*(f"AgentQuitFrom{kind}" for kind in _QUITS)):
            with node.checked():
                self.quits += self._quits(node)

    def end_of(self, moment: Moment) -> str | None:
        if moment.died:
            return DEATH
        return next((description for description, fires in self.quits if fires(moment)), None)

    def rewards_of(self, moment: Moment) -> dict[int, float]:
        """By dimension."""
        rewards: dict[int, float] = {}
        for dimension, payment in self.payments:
            if (amount := payment(moment)) is not None:
                rewards[dimension] = rewards.get(dimension, 0.0) + amount
        return rewards

    def _payments(self, node: Node) -> Iterator[Payment]:
        match kind := node.tag.removeprefix("RewardFor"):
            case "SendingCommand":
                yield _paid(node, lambda moment: len(moment.deeds.commands), default=-1)
            case "TimeTaken":
                yield _for_time(node)
            case "MissionEnd":
                _keep_to_oneself(node, "rewardForDeathDistribution")
                for_death = node.number("rewardForDeath", 0)
                yield lambda moment: for_death if moment.died else None
                for case in node.children("Reward"):
                    with case.checked():
                        yield _paid(case, _ending_as(case.text("description", "")))
            case _:
                sparse = node.flag("sparse", default=False)
                for subject in node.children(_SUBJECTS[kind]):
                    with subject.checked():
                        yield _paid(subject, self._trigger(kind, subject, sparse=sparse))

    def _quits(self, node: Node) -> Iterator[tuple[str, Trigger]]:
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

    def _trigger(self, kind: str, node: Node, *, sparse: bool) -> Trigger:
        match node.tag:
            case "Block":
                return triggers.touching(node, self.names)
            case "Marker":
                return triggers.reaching(node)
            case "ChatMatch":
                self._chat_matches += 1
                if self._chat_matches > MAX_CHAT_MATCHES:
                    raise ValueError(f"is past an agent's limit of {MAX_CHAT_MATCHES}")
                return triggers.saying(node)
        return triggers.counting(node, self.names, kind.removesuffix("Item"), sparse=sparse)


def _paid(node: Node, trigger: Trigger, default: float | None = None) -> Payment:
    _keep_to_oneself(node, "distribution")
    reward = node.number("reward", default)
    return lambda moment: reward * times if (times := trigger(moment)) else None


def _ending_as(description: str) -> Trigger:
    return lambda moment: moment.end is not None and moment.end.lower() == description.lower()


def _for_time(node: Node) -> Payment:
    _keep_to_oneself(node, "rewardDistribution")
    initial, delta = node.number("initialReward"), node.number("delta")
    density = node.choice("density", ("PER_TICK", "PER_TICK_ACCUMULATED", "MISSION_END"))

    def payment(moment: Moment) -> float | None:
        if density == "MISSION_END":
            return None if moment.end is None else initial + delta * moment.tick
        if not (passed := moment.ticks_passed):
            return None
        if density == "PER_TICK":
            return delta * passed
        return sum(initial + delta * tick for tick in range(moment.tick - passed, moment.tick))

    return payment


def _keep_to_oneself(node: Node, attribute: str) -> None:
    if node.text(attribute, ""):
        raise ValueError(f"has a {attribute}, and sharing rewards among agents is not supported")
