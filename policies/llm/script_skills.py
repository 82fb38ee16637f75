"""The skills with which the model writes, repairs, saves and describes skills of its own."""

import asyncio
import itertools
import json
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from policies.llm import prompts
from policies.llm.brief import brief_json
from policies.llm.deps import LlmSkill
from policies.llm.interfaces import Description, Message, Script, ScriptError, ScriptName
from policies.llm.judge import Judge
from policies.llm.order import ScriptAttempt
from policies.llm.reply_parsing import ImpossibleError, read_code
from policies.llm.script_api import script_calls
from policies.llm.script_execution import run_script
from policies.llm.world_description import describe
from policies.skills.context import SkillContext, SkillError
from policies.skills.game_data import normalise_name
from policies.skills.primitives import Record

MAX_FAILURES = 4
_STEM_CHARACTERS = 42

Name = Annotated[
    ScriptName, BeforeValidator(lambda n: normalise_name(n) if isinstance(n, str) else n)
]


class ScriptResult(Record):
    returned: Any
    saved_as: str | None


class ScriptDescribed(Record):
    name: str


class _ScriptSkill(LlmSkill):
    leader_only = True
    name: Name

    def usual_deadline_s(self) -> float:
        return 3_600

    async def _saved(self) -> Script:
        scripts = await self._order_ctx.deps.library.scripts()
        if self.name not in scripts:
            names = ", ".join(get_close_matches(self.name, scripts, 10, 0)) or "none yet"
            raise SkillError(f"no script is saved as {self.name}; the nearest are: {names}")
        return scripts[self.name]

    async def _save(self, script: Script) -> None:
        try:
            await self._order_ctx.deps.library.save(script)
        except OSError as error:
            raise SkillError(f"the work is done, but the script was not saved: {error}") from None

    async def _run_and_repair(
        self, ctx: SkillContext, job: str, args: dict[str, Any], saved: str | None
    ) -> tuple[object, str]:
        """Run the script, rewriting it after each failure. Returns its result and its code."""
        order = self._order_ctx.session.order
        purpose, code = f"{job}\nThis time args is {json.dumps(args)}.", saved
        for _ in range(MAX_FAILURES):
            code = code or await self._write(ctx, purpose)
            order.attempts.append(attempt := ScriptAttempt(script=self.name, code=code))
            ctx.report(f"runs the script {self.name}")
            judge = Judge(ctx.bot, self._order_ctx.session, purpose, attempt)
            try:
                result = await run_script(code, args, ctx, judge, self._order_ctx)
                if code != saved:
                    await judge.check_result(brief_json(result))
            except asyncio.CancelledError:
                attempt.fault = "it was interrupted"
                raise
            except ScriptError as error:
                attempt.fault, code = str(error), None
                ctx.report(f"stopped the script {self.name}: {error}")
            else:
                attempt.worked = True
                return result, code
        raise SkillError(
            f"the script failed {MAX_FAILURES} times, the last because {attempt.fault}"
        )

    async def _write(self, ctx: SkillContext, purpose: str) -> str:
        session = self._order_ctx.session
        failed = [a for a in session.order.attempts if a.script == self.name and a.fault]
        request = (
            f"{purpose}\n\n{prompts.history(failed)}Now:\n{await describe([ctx.bot])}\n\n"
            f"Write the script{' again, avoiding all of those faults' if failed else ''}."
        )
        calls = script_calls(self._order_ctx.deps.skills)
        messages = Message("system", prompts.writer(calls)), Message("user", request)
        try:
            return (await session.ask("write", messages, None, read_code))[0]
        except ImpossibleError as error:
            raise SkillError(f"no script can do it: {error}") from None


class WriteScript(_ScriptSkill):
    """When no action fits: have a script written and run. It can dig, place and look at single
    blocks, in loops. It is saved if it works."""

    action = "write_script"
    description: Description = Field(description="what it does, and what args it takes")
    args: dict[str, Any] = Field(default_factory=dict)

    async def run(self, ctx: SkillContext) -> ScriptResult:
        order = self._order_ctx.session.order
        job = f"The order: {order.full_text}\nThe script's job: {self.description}"
        result, code = await self._run_and_repair(ctx, job, self.args, None)
        taken = await self._order_ctx.deps.library.scripts()
        numbered = (f"{self.name[:_STEM_CHARACTERS]}_{n}" for n in itertools.count(2))
        name = next(each for each in itertools.chain([self.name], numbered) if each not in taken)
        await self._save(Script(name=name, description=self.description, code=code))
        return ScriptResult(returned=result, saved_as=name)


class RunScript(_ScriptSkill):
    """Run a saved script."""

    action = "run_script"
    args: dict[str, Any] = Field(default_factory=dict)
    fault: Description | None = Field(None, description="what it does wrong, to repair it first")

    async def run(self, ctx: SkillContext) -> ScriptResult:
        """The order's words are left out, so a repair is judged by the script's own description."""
        script = await self._saved()
        if self.fault:
            attempt = ScriptAttempt(script=self.name, code=script.code, fault=self.fault)
            self._order_ctx.session.order.attempts.append(attempt)
        job, first = f"The script's job: {script.description}", None if self.fault else script.code
        result, code = await self._run_and_repair(ctx, job, self.args, first)
        if repaired := code != script.code:
            await self._save(script.model_copy(update={"code": code}))
        return ScriptResult(returned=result, saved_as=self.name if repaired else None)


class DescribeScript(_ScriptSkill):
    """Improve a saved script's description."""

    action = "describe_script"
    description: Description

    async def run(self, ctx: SkillContext) -> ScriptDescribed:
        await self._save((await self._saved()).model_copy(update={"description": self.description}))
        return ScriptDescribed(name=self.name)
