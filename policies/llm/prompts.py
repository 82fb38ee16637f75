"""The prompts for planning, for writing a script and for judging one."""

import inspect
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from policies.llm.interfaces import Script
from policies.llm.order import ScriptAttempt
from policies.llm.subgoals import Subgoal
from policies.skills.plan import SkillTable

MAX_LISTED_SCRIPTS = 60

_PLANNER = """\
You control a Minecraft bot in survival mode. North is -z, east is +x, and y is height.
Answer with one JSON object: "reasoning" (brief), "plan" (one sentence) and "tasks".
The tasks run in order until one fails. You then hear what happened, and decide again.
If they complete the order, add "last": true and a "reply" for the user; you then hear only of a \
failure. With nothing left to do, give "tasks": [] and a "reply" that says what really happened. \
Add "gave_up": true if the order was not carried out.
{team}
Actions (? marks an optional parameter):
{actions}

{scripts}\
To have success checked, add "subgoals": [{{"goal": TEXT, "check"?: CHECK, \
"parent"?: AN EARLIER GOAL}}]. Send the list again only to revise it. The order fails unless each \
CHECK comes true at some time, and none can be taken back: \
{{"item", "count"}} (carried; log and planks mean any wood), {{"wearing"}}, \
{{"slept": true}}, {{"killed", "count"}}, {{"biome"}}, {{"no_mob"}}, \
{{"x", "z"}} (the bot is there) or {{"block", "x", "y", "z"}}.

{examples}"""

_TEAM = """\
You lead {names}. A task with "bot": NAME goes to that one, and different bots' tasks run at once. \
A give waits until both bots have done their earlier tasks. A task with no "bot" goes to each.
"""

MAY_DROP_CHECKS = "If the goal has changed, give new subgoals or an empty list in this answer."
AFTER_A_SCRIPT = (
    "If that is a fault of the script, have it repaired: run_script with its fault, or for one not "
    "yet saved, write_script again. If it is a new wish, leave the script alone."
)

_EXAMPLES: dict[str, tuple[str, dict[str, object]]] = {
    "Fetch 6 clay": ("gather", {"resource": "clay", "quantity": 6}),
    "Slay a spider": ("attack", {"target": "spider"}),
    "Head to x -40, z 9": ("pathfind", {"x": -40, "z": 9}),
}
"""There are several examples, because a small model copies a single one whatever the order."""
_FORM = '{"reasoning": TEXT, "plan": TEXT, "tasks": [{"action": NAME, "parameters": {...}}]}'

_WRITER = """\
You write JavaScript for a Minecraft bot in survival mode. North is -z, east is +x, y is height.
Answer with one ```js block: the body of an async function that has `bot` and `args`.
Take what may vary from `args`, since the script is saved and used again. It may return a value.
There is only the language itself: no require, import, process, fetch, timers or slash commands.
Each call below takes one object (? marks an optional field), must be awaited, and throws an Error \
if it fails. `console.log` leaves a note. Loops must end.
If these calls cannot do the job, answer only IMPOSSIBLE and the reason.

{calls}"""

JUDGE = """\
You judge a script that controls a Minecraft bot, from a summary of what it has done.
Answer with one JSON object: {"reasoning": TEXT, "working": true or false}.
If it is not working, say what is wrong, for whoever repairs it."""


def planner(skills: SkillTable, scripts: Iterable[Script], order: str, bots: Sequence[str]) -> str:
    listed = _most_relevant(list(scripts), order)
    saved = "\n".join(f"- {each.name}: {each.description}" for each in listed) or "none yet"
    examples = [_example(words, *step) for words, step in _EXAMPLES.items() if step[0] in skills]
    return _PLANNER.format(
        team=_TEAM.format(names=", ".join(bots)) * (len(bots) > 1),
        actions="\n".join(f"- {line}" for line in _signatures(skills)),
        scripts=f"Saved scripts, for run_script:\n{saved}\n\n" * ("run_script" in skills),
        examples="\n".join(examples) or f"The form of an answer: {_FORM}",
    )


def writer(calls: SkillTable) -> str:
    return _WRITER.format(calls="\n".join(f"bot.{line}" for line in _signatures(calls)))


def progress(subgoals: Sequence[Subgoal]) -> str:
    lines = [json.dumps(each.model_dump(exclude_defaults=True)) for each in subgoals]
    return "\n".join(["Subgoals, as the world has them:", *lines, ""]) if lines else ""


def history(attempts: Sequence[ScriptAttempt]) -> str:
    return "".join(
        f"Attempt {number}:\n```js\n{attempt.code}\n```\nIt was stopped: {attempt.fault}\n\n"
        for number, attempt in enumerate(attempts, 1)
    )


def _most_relevant(scripts: Sequence[Script], order: str) -> Sequence[Script]:
    """The scripts that share the rarest words with the order. Ties keep their order."""

    def words(text: str) -> set[str]:
        return {word.removesuffix("s") for word in re.findall(r"[^\W_]+", text.lower())}

    asked = words(order)
    shared = {each.name: asked & words(f"{each.name} {each.description}") for each in scripts}
    uses = Counter(word for found in shared.values() for word in found)
    relevance = {name: sum(1 / uses[w] for w in sorted(found)) for name, found in shared.items()}
    return sorted(scripts, key=lambda each: -relevance[each.name])[:MAX_LISTED_SCRIPTS]


def _example(words: str, action: str, parameters: dict[str, object]) -> str:
    steps = [{"action": action, "parameters": parameters}]
    answer = {"reasoning": words, "plan": action, "tasks": steps, "last": True, "reply": "Done."}
    return f"Order: {words}.\n{json.dumps(answer, separators=(',', ':'))}"


def _signatures(skills: SkillTable) -> Iterable[str]:
    for name, kind in skills.items():
        fields, hints = [], []
        for field, schema in kind.model_json_schema().get("properties", {}).items():
            fields.append(field if kind.model_fields[field].is_required() else f"{field}?")
            choices = [c for each in schema.get("anyOf", [schema]) for c in each.get("enum", ())]
            listed = any("items" in each for each in schema.get("anyOf", [schema]))
            facts = "a list" * listed, schema.get("description"), "|".join(choices)
            if hint := ", ".join(filter(None, facts)):
                hints.append(f"{field}: {hint}.")
        words = " ".join((inspect.getdoc(kind) or "", *hints)).split()
        yield f"{name}({{{', '.join(fields)}}}): {' '.join(words)}"
