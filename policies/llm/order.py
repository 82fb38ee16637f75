"""The record of an order and its progress, as the dashboard and `tell --json` show it."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from policies.llm.subgoals import Subgoal
from policies.skills.primitives import Cell

_KEPT_NOTES = 200

Purpose = Literal["plan", "write", "judge"]


class StepRecord(BaseModel):
    action: str
    parameters: dict[str, Any]
    state: Literal["waiting", "running", "done", "failed", "stopped", "skipped"] = "waiting"
    outcome: str = ""
    bot: str | None = None
    """The one bot that it was given to."""
    ticks: int = 0

    def __str__(self) -> str:
        who = f"{self.bot}: " if self.bot else ""
        return who + " ".join(str(each)[:60] for each in (self.action, *self.parameters.values()))


class ModelCall(BaseModel):
    purpose: Purpose
    prompt_tokens: int
    completion_tokens: int = 0
    seconds: float | None = None
    """The call's duration, or None while it is running."""
    reply: str = ""
    fault: str | None = None


class ScriptAttempt(BaseModel):
    script: str
    code: str
    verdicts: list[str] = []
    fault: str | None = None
    worked: bool = False


class Order(BaseModel):
    id: int = 1
    words: str
    remarks: list[str] = []
    """The user's interruptions, which apply to the rest of the order."""
    commander: str | None = None
    ok: bool | None = None
    """Whether the order succeeded, or None while it is running."""
    verified: bool = False
    """It succeeded, and the world bears out the model's checks, of which there is at least one.
    Otherwise `ok` is the model's claim."""
    began_at: Cell | None = None
    reply: str = ""
    error: str | None = None
    reasoning: str = ""
    plan: str = ""
    subgoals: list[Subgoal] = []
    tasks: list[StepRecord] = []
    attempts: list[ScriptAttempt] = []
    calls: list[ModelCall] = []
    notes: dict[int, str] = Field(default_factory=dict)
    """The latest progress messages, by sequence number."""
    inventory: dict[str, int] = {}

    @property
    def tokens(self) -> int:
        return sum(call.prompt_tokens + call.completion_tokens for call in self.calls)

    @property
    def full_text(self) -> str:
        return "\n".join([self.words, *self.remarks])

    def note(self, text: str) -> None:
        number = next(reversed(self.notes), 0) + 1
        self.notes[number] = text[:500]
        self.notes.pop(number - _KEPT_NOTES, None)

    def end(self, reply: str, error: str | None) -> None:
        """The error is appended to the reply, because the model may have left it out."""
        self.ok, self.error = error is None, error
        self.verified = self.ok and any(each.check for each in self.subgoals)
        self.reply = f"{reply} Not done: {error}".strip() if error else reply
