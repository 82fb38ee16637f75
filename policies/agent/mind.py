"""The skills that need more than a bot: a map, the model, an interpreter or the library."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import ClassVar, Self

from pydantic import PrivateAttr

from biome.atlas import Atlas
from policies.agent.counsel import Budget, Counsel
from policies.agent.protocol import Interpreter, Library, Model
from policies.agent.remarks import Remarks
from policies.skills.skill import Skill


@dataclass(frozen=True)
class Means:
    """What an agent has for all of its orders."""

    model: Model
    budget: Budget
    library: Library
    interpreter: Callable[[], AbstractAsyncContextManager[Interpreter]]
    atlas: Atlas | None
    """None on a server whose seed is not known."""


@dataclass(frozen=True)
class Mind:
    """What it has during one."""

    means: Means
    counsel: Counsel
    remarks: Remarks


class MindfulSkill(Skill):
    alone: ClassVar[bool] = False
    """If so, only the first bot of a team carries it out."""

    _mind: Mind = PrivateAttr()

    def having(self, mind: Mind) -> Self:
        self._mind = mind
        return self
