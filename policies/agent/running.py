"""One run of a script: each of its calls is checked as a task of `do` is, and then carried out."""

import dataclasses
import json
from typing import Any

from pydantic import ValidationError

from policies.agent.calls import CALLS, Answer
from policies.agent.judge import Judge, JudgedBot
from policies.agent.mind import Mind, MindfulSkill
from policies.agent.protocol import ScriptError
from policies.skills.job import HaltedError, Job, SkillError
from policies.skills.plan import PlanError, read_task
from policies.skills.primitives import Record

MAX_IDLE_CALLS = 2_000
"""Questions take no game time, so a loop of them would hold a lockstep world for ever."""
_LOG = "log"
_SHOWN_CHARACTERS = 300


class _Turn(Record):
    call: str | None = None
    given: Any = None


async def run_script(code: str, args: dict[str, Any], job: Job, judge: Judge, mind: Mind) -> str:
    """Its result as JSON. Raises ScriptError."""
    bot = JudgedBot(job.bot, judge)
    job = dataclasses.replace(job, bot=bot)
    job.team = [job]
    idle_calls = 0
    async with mind.means.interpreter() as interpreter:
        await judge.begin()
        turn = _read(await interpreter.begin(code, json.dumps(args), [*CALLS, _LOG]))
        while turn.call is not None:
            actions = bot.actions
            answer = json.dumps(await _answer(turn, job, mind))
            judge.log.append(f"{turn.call}({_shown(turn.given)}) {answer[:_SHOWN_CHARACTERS]}")
            idle_calls = 0 if bot.actions > actions else idle_calls + 1
            if idle_calls > MAX_IDLE_CALLS:
                raise ScriptError(f"it made {MAX_IDLE_CALLS:,} calls in a row without acting")
            await judge.look_if_due()
            turn = _read(await interpreter.resume(answer))
    return _shown(turn.given)


async def _answer(turn: _Turn, job: Job, mind: Mind) -> dict[str, Any]:
    if turn.call == _LOG:
        job.report(str(turn.given))
        return {}
    try:
        if not isinstance(turn.given, dict | None):
            raise PlanError("it takes one object of named fields")
        task = {"action": turn.call, "parameters": turn.given}
        skill = read_task(task, job.bot.lore, CALLS, "bad call").skill
        value = await (skill.having(mind) if isinstance(skill, MindfulSkill) else skill).run(job)
    except HaltedError:
        raise
    except (PlanError, SkillError) as error:
        return {"error": f"bot.{turn.call}: {error}"}
    fields = value.model_dump(mode="json")
    return fields if isinstance(value, Answer) else {"value": fields}


def _read(text: str) -> _Turn:
    try:
        return _Turn.model_validate_json(text)
    except ValidationError:
        raise ScriptError("it passed a value that is not plain JSON") from None


def _shown(value: object) -> str:
    return json.dumps(value)[:_SHOWN_CHARACTERS]
