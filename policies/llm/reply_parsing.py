"""Parsing JSON and code out of a model's replies, and the JSON schemas that constrain them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from policies.llm.interfaces import MAX_CODE_CHARACTERS, Schema
from policies.llm.subgoals import MAX_SUBGOALS, Subgoal
from policies.skills.game_data import GameData
from policies.skills.plan import Plan, PlanError, SkillTable, read_plan, step_schema

MAX_STEPS_AT_ONCE = 100
_MAX_STARTS = 200
_PLAIN_KEYWORDS = ("type", "enum", "required", "additionalProperties")


class ReplyError(ValueError):
    """A reply is unusable. The message tells the model why."""


class ImpossibleError(Exception):
    """The writer says that no script can do the job. The message is its reason."""


@dataclass(frozen=True)
class Decision:
    plan: Plan
    subgoals: list[Subgoal] | None
    """The new subgoals, or None to keep the old ones."""
    reply: str
    gave_up: bool
    last: bool
    """The order ends with these steps, if they succeed."""


def find_object(text: str, *keys: str) -> dict[str, Any]:
    """The last JSON object that has one of the keys: earlier ones are drafts or quotations."""
    text, decoder = _strip_thinking(text), json.JSONDecoder(strict=False)
    found, fault, start = None, "", 0
    for _ in range(_MAX_STARTS):
        if (start := text.find("{", start)) < 0:
            break
        try:
            document, start = decoder.raw_decode(text, start)
            if any(key.lower() in keys for key in document):
                # A JSON escape can spell a lone surrogate, which UTF-8 cannot encode.
                found = json.loads(
                    json.dumps(document, ensure_ascii=False).encode(errors="replace")
                )
        except (ValueError, RecursionError) as error:
            fault, start = fault or f" ({error})", start + 1
    if found is None:
        raise ReplyError(f'there is no complete JSON object with "{keys[0]}" in it{fault}')
    return {key.lower(): value for key, value in found.items()}


def read_decision(text: str, game: GameData, skills: SkillTable, bots: Sequence[str]) -> Decision:
    fields = find_object(text, "tasks")
    extras = "subgoals", "reply", "gave_up", "last"
    subgoals, reply, gave_up, last = (fields.pop(key, None) for key in extras)
    try:
        plan = read_plan(fields, game, skills, bots)
    except PlanError as error:
        raise ReplyError(f"{error}. The actions are: {', '.join(skills)}") from None
    if len(plan.steps) > MAX_STEPS_AT_ONCE:
        raise ReplyError(f"give at most {MAX_STEPS_AT_ONCE} tasks at a time")
    tree = None if subgoals is None else _read_subgoals(subgoals, game)
    answer = str(reply or plan.plan or plan.reasoning)
    return Decision(plan, tree, answer, gave_up is True, last is True)


def read_code(text: str) -> str:
    """The code in the longest fenced block, or in `{"code": ...}`, or else the whole text."""
    text = _strip_thinking(text)
    if refusal := re.match(r"\W*IMPOSSIBLE\b\W*(.*)", text, re.S):
        raise ImpossibleError(refusal[1].strip("`\n ")[:500] or "no reason given")
    code = max(
        re.findall(r"^[^`\n]*```[^`\n]*\n(.*?)```", text, re.S | re.M), key=len, default=text
    )
    if re.match(r'\s*\{\s*"', code):
        code = str(find_object(code, "code")["code"])
    if not 0 < len(code := code.strip()) <= MAX_CODE_CHARACTERS:
        raise ReplyError(f"a script has from 1 to {MAX_CODE_CHARACTERS:,} characters")
    return code


def decision_schema(skills: SkillTable, bots: Sequence[str]) -> Schema:
    text = {"type": "string"}
    properties = {
        "reasoning": text,
        "plan": text,
        "subgoals": {"type": "array", "items": _simplify(Subgoal.model_json_schema(), {})},
        "tasks": {"type": "array", "items": _simplify(step_schema(skills, bots), {})},
        "last": {"type": "boolean"},
        "reply": text,
        "gave_up": {"type": "boolean"},
    }
    return object_schema(properties, "reasoning", "plan", "tasks")


def object_schema(properties: Schema, *required: str) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def _simplify(schema: Schema, definitions: Schema) -> Schema:
    """Keep only the keywords that every provider accepts. Limits are checked during parsing."""
    definitions = definitions | schema.get("$defs", {})
    if "$ref" in schema:
        return _simplify(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    plain = {key: schema[key] for key in _PLAIN_KEYWORDS if key in schema}
    if "const" in schema:
        plain |= {"type": "string", "enum": [schema["const"]]}
    if items := schema.get("items") or schema.get("prefixItems", [None])[0]:
        plain["items"] = _simplify(items, definitions)
    if "properties" in schema:
        fields = schema["properties"].items()
        plain["properties"] = {name: _simplify(field, definitions) for name, field in fields}
    choices = [_simplify(c, definitions) for c in schema.get("anyOf", ()) if c != {"type": "null"}]
    return plain | ({"anyOf": choices} if len(choices) > 1 else choices[0] if choices else {})


def _read_subgoals(given: object, game: GameData) -> list[Subgoal]:
    if not isinstance(given, list) or len(given) > MAX_SUBGOALS:
        raise ReplyError(f"subgoals must be a list of at most {MAX_SUBGOALS}")
    subgoals: dict[str, Subgoal] = {}
    for number, entry in enumerate(given, 1):
        try:
            fields = {"goal": entry} if isinstance(entry, str) else entry
            subgoal = Subgoal.model_validate(fields, context=game)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"]))
            raise ReplyError(f"subgoal {number}: {where}: {problem['msg']}") from None
        if subgoal.goal in subgoals or (subgoal.parent and subgoal.parent not in subgoals):
            raise ReplyError(
                f"subgoal {number}: its goal must be new, and its parent an earlier goal"
            )
        subgoals[subgoal.goal] = subgoal
    return list(subgoals.values())


def _strip_thinking(text: str) -> str:
    return text.rpartition("</think>")[2]
