from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from policies.llm.subgoals import Subgoal, revise_subgoals, update_subgoals

CHECKS = {
    "kill": {"killed": "monsters", "count": 2},
    "wear": {"wearing": "Iron Helmet"},
    "wood": {"item": "wood", "count": 3},
    "live": {"alive_s": 5},
}


def subgoals(game):
    written = ({"goal": goal, "check": check} for goal, check in CHECKS.items())
    return [Subgoal.model_validate(each, context=game) for each in written]


async def test_a_subgoal_takes_a_task_files_checks_and_counts_from_when_it_was_set(game):
    async def reached(goals, tick, kills, worn=(), **inventory):
        state = SimpleNamespace(
            tick=tick, kills=kills, worn=worn, inventory=inventory, health=20, biome="plains"
        )
        await update_subgoals(goals, [SimpleNamespace(state=state, lore=game)])
        return [each.goal for each in goals if each.done]

    goals = subgoals(game)
    assert await reached(goals, 900, {"zombie": 5}, oak_log=2) == []
    assert await reached(goals, 999, {"zombie": 6, "cow": 3}, oak_log=2, birch_log=1) == ["wood"]
    goals = revise_subgoals(goals, subgoals(game), may_drop=False)
    assert await reached(goals, 1_000, {"zombie": 6, "spider": 1}, ["iron_helmet"]) == list(CHECKS)


def test_a_subgoal_that_can_never_hold_is_refused(game):
    with pytest.raises(ValidationError, match="37 slots"):
        Subgoal.model_validate({"goal": "a", "check": {"item": "bed", "count": 37}}, context=game)
