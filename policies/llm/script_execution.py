"""Running a script: each call that it makes is validated like a plan's step, and then run."""

import dataclasses
import json
from typing import Any

from pydantic import ValidationError

from policies.llm.deps import LlmSkill, OrderContext
from policies.llm.interfaces import ScriptError
from policies.llm.judge import Judge, JudgedBot
from policies.llm.script_api import ReturnValue, script_calls
from policies.skills.context import HaltedError, SkillContext, SkillError
from policies.skills.plan import PlanError, read_task
from policies.skills.primitives import Record

MAX_IDLE_CALLS = 2_000
"""Queries take no game time, so an endless loop of them would pause a lockstep world for ever."""
_LOG = "log"


class _ScriptCall(Record):
    call: str | None = None
    given: Any = None


async def run_script(
    code: str, args: dict[str, Any], ctx: SkillContext, judge: Judge, order_ctx: OrderContext
) -> object:
    """Returns the script's result, or raises ScriptError."""
    bot = JudgedBot(ctx.bot, judge)
    ctx = dataclasses.replace(ctx, bot=bot)
    ctx.team = [ctx]
    idle_calls = 0
    async with order_ctx.deps.interpreter() as interpreter:
        calls = [*script_calls(order_ctx.deps.skills), _LOG]
        request = _read(await interpreter.begin(code, json.dumps(args), calls, bot.state.tick))
        while request.call is not None:
            actions = bot.actions
            if request.call == _LOG:
                answer: dict[str, Any] = {}
                ctx.report(str(request.given))
                judge.summary.add_note(str(request.given))
            else:
                answer = await _answer(request, ctx, order_ctx)
                judge.summary.add_call(request.call, answer.get("error"))
            idle_calls = 0 if bot.actions > actions else idle_calls + 1
            if idle_calls > MAX_IDLE_CALLS:
                raise ScriptError(f"it made {MAX_IDLE_CALLS:,} calls in a row without acting")
            await judge.check_if_stalled()
            request = _read(await interpreter.resume(json.dumps(answer), bot.state.tick))
    return request.given


async def _answer(
    request: _ScriptCall, ctx: SkillContext, order_ctx: OrderContext
) -> dict[str, Any]:
    try:
        if not isinstance(request.given, dict | None):
            raise PlanError("it takes one object of named fields")
        step = {"action": request.call, "parameters": request.given}
        skill = read_task(step, ctx.bot.lore, script_calls(order_ctx.deps.skills), "bad call").skill
        value = await (skill.bind(order_ctx) if isinstance(skill, LlmSkill) else skill).run(ctx)
    except HaltedError:
        raise
    except (PlanError, SkillError) as error:
        return {"error": f"bot.{request.call}: {error}"}
    fields = value.model_dump(mode="json")
    return fields if isinstance(value, ReturnValue) else {"value": fields}


def _read(text: str) -> _ScriptCall:
    try:
        return _ScriptCall.model_validate_json(text)
    except ValidationError:
        raise ScriptError("it passed a value that is not plain JSON") from None
