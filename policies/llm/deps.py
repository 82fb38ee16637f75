"""The agent's dependencies, and the base class of the skills that need them."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import ClassVar, Self

from pydantic import PrivateAttr

from policies.llm.interfaces import Interpreter, Library, Model
from policies.llm.model_session import Budget, ModelSession
from policies.llm.order import ModelCall
from policies.skills.plan import PlanStep
from policies.skills.skill import Result, Skill


@dataclass(frozen=True)
class AgentDeps:
    """The dependencies that all of an agent's orders share."""

    model: Model
    budget: Budget
    library: Library
    interpreter: Callable[[], AbstractAsyncContextManager[Interpreter]]
    skills: frozenset[str] | None = None
    """The only actions that the model may take. By default it has the usual ones."""
    on_call: Callable[[ModelCall], None] = lambda _: None
    circumstances: Callable[[], Awaitable[str]] | None = None
    """Gives lines that the planner reads after the description of the world."""
    join_team_step: Callable[[PlanStep], Awaitable[Result]] | None = None
    """Does a team skill with mates that have agents of their own."""


@dataclass(frozen=True)
class OrderContext:
    """State of the agent while it carries out one order."""

    deps: AgentDeps
    session: ModelSession


class LlmSkill(Skill):
    leader_only: ClassVar[bool] = False
    """If true, a step that names no bot goes to the first alone."""

    _order_ctx: OrderContext = PrivateAttr()

    def bind(self, order_ctx: OrderContext) -> Self:
        self._order_ctx = order_ctx
        return self
