"""Parsing a plan: a JSON list of skills and their parameters, from a user or a language model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from policies.skills.game_data import GameData, known_name, normalise_name
from policies.skills.skill import Seconds, Skill
from policies.skills.table import SKILLS

MAX_STEPS = 1_000
FORM = '{"tasks": [{"action": "mine", "parameters": {"block": "iron", "quantity": 8}}]}'

_ALONE = ("bot0",)

SkillTable = Mapping[str, type[Skill]]


class PlanError(ValueError):
    """A plan is invalid. The one-line message names the step, the fault and the nearest names."""


@dataclass(frozen=True)
class PlanStep:
    skill: Skill
    deadline_s: float | None = None
    bot: int | None = None
    """The index of the one bot that takes it. By default all do."""


@dataclass(frozen=True)
class Plan:
    steps: list[PlanStep]
    reasoning: str = ""
    plan: str = ""


def team_names(size: int) -> list[str]:
    """What a team's bots are called, unless the user has named them."""
    return [f"bot{index}" for index in range(size)]


def read_plan(
    document: object, game: GameData, skills: SkillTable = SKILLS, bots: Sequence[str] = _ALONE
) -> Plan:
    """Validate a whole decoded JSON document as a plan for the bots of these names."""
    fields = _fields(document, ("tasks", "reasoning", "plan"), "the plan", "key")
    given = fields.get("tasks")
    if not isinstance(given, list):
        raise PlanError(f"the plan has no list of tasks; write it like {FORM}")
    if len(given) > MAX_STEPS:
        raise PlanError(f"the plan has {len(given):,} tasks, and the limit is {MAX_STEPS:,}")
    steps = [read_task(step, game, skills, f"task {n}", bots) for n, step in enumerate(given, 1)]
    return Plan(steps, str(fields.get("reasoning") or ""), str(fields.get("plan") or ""))


def read_task(
    document: object,
    game: GameData,
    skills: SkillTable = SKILLS,
    where: str = "task",
    bots: Sequence[str] = _ALONE,
) -> PlanStep:
    fields = _fields(document, ("action", "parameters", "deadline_s", "bot"), where, "key")
    if not isinstance(fields.get("action"), str):
        raise PlanError(f"{where} has no action; choose from {', '.join(skills)}")
    try:
        kind = skills[known_name(fields["action"], skills, "action")]
    except ValueError as error:
        raise PlanError(f"{where}: {error}") from None
    where = f"{where} ({kind.action})"
    given = fields.get("parameters", {})
    parameters = _fields(given, tuple(kind.model_fields), f"{where}: parameters", "name")
    try:
        skill = kind.model_validate(parameters, context=game)
    except ValidationError as error:
        raise PlanError(f"{where}: {_explain(error)}") from None
    try:
        deadline_s = _DEADLINE.validate_python(fields.get("deadline_s"))
    except ValidationError as error:
        raise PlanError(f"{where}: deadline_s: {_explain(error)}") from None
    bot = bot_index(fields["bot"], bots, where) if "bot" in fields else None
    return PlanStep(skill, deadline_s, bot)


def step_schema(skills: SkillTable = SKILLS, bots: Sequence[str] = _ALONE) -> dict[str, Any]:
    """The JSON schema of one step of a plan."""
    bot = {"bot": {"type": "string", "enum": list(bots)}} if len(bots) > 1 else {}
    return {
        "anyOf": [
            {
                "type": "object",
                "properties": {
                    **bot,
                    "action": {"const": name},
                    "parameters": kind.model_json_schema(),
                },
                "required": ["action", "parameters"],
                "additionalProperties": False,
            }
            for name, kind in skills.items()
        ]
    }


_DEADLINE: TypeAdapter[float | None] = TypeAdapter(Seconds | None)


def bot_index(given: object, bots: Sequence[str], where: str) -> int:
    """A bot is given by its name, or by its number from 0."""
    names = [name.lower() for name in bots]
    for known in (names, list(map(str, range(len(bots))))):
        if (name := str(given).strip().lower()) in known:
            return known.index(name)
    raise PlanError(f"{where}: there is no bot {repr(given)[:40]}; the bots are {', '.join(bots)}")


def _fields(document: object, known: tuple[str, ...], where: str, kind: str) -> dict[str, Any]:
    """A JSON object's fields, with normalised keys. A null counts as a missing field."""
    if not isinstance(document, dict):
        raise PlanError(f"{where} must be a JSON object; write a plan like {FORM}")
    fields: dict[str, Any] = {}
    for key, value in document.items():
        name = normalise_name(str(key))
        if name not in known:
            raise PlanError(f"{where}: unknown {kind} {key[:60]!r}; choose from {', '.join(known)}")
        if name in fields:
            raise PlanError(f"{where}: {name} is given twice")
        fields[name] = value
    return {name: value for name, value in fields.items() if value is not None}


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    name = f"{problem['loc'][0]}: " if problem["loc"] else ""
    if problem["type"] == "missing":
        return f"{problem['loc'][0]} is required"
    if problem["type"] == "value_error":
        return name + problem["msg"].removeprefix("Value error, ")
    message = problem["msg"]
    return f"{name}{message[0].lower()}{message[1:]}, not {repr(problem['input'])[:60]}"
