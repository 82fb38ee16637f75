"""A policy as the episode loop sees it, wherever it runs."""

from typing import Protocol

from policies.protocol import Action, Observation


class Host(Protocol):
    """Both calls raise PolicyError if the policy raises, hangs or returns nonsense."""

    escapes_when_stuck: bool

    async def act(self, observation: Observation) -> Action: ...

    async def report(self) -> dict[str, float]: ...
