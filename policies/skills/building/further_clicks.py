"""The clicks after the first that bring a block to its state: opening, stacking, tilling..."""

import re
from functools import cache
from typing import NamedTuple

from policies.skills.building.block_states import Properties, item_for, rule_of
from policies.skills.building.blueprint import Piece
from policies.skills.primitives import FACES, OPPOSITE, Face

TOOLS = {"hoe": "stone_hoe", "shovel": "stone_shovel", "flint_and_steel": "flint_and_steel"}
"""Each kind of tool, with the one to ask for. Any item whose name ends so will do."""
_SOILS = {"farmland": "hoe", "dirt_path": "shovel"}
_CONVERSIONS = (
    (re.compile(r"potted_(.*azalea)_bush|potted_(.*)"), "flower_pot", r"\1\2"),
    (re.compile(r"(water|lava|powder_snow)_cauldron"), "cauldron", r"\1_bucket"),
    (re.compile(r"(.*candle)_cake"), "cake", r"\1"),
)
"""The block's name, the block that it is made from, and the item that makes it."""
_SWITCHES = (
    (re.compile(r"(?!iron_).*_(door|trapdoor|fence_gate)"), "open"),
    (re.compile("lever"), "powered"),
    (re.compile("repeater"), "delay"),
    (re.compile("comparator"), "mode"),
    (re.compile("note_block"), "note"),
    (re.compile("daylight_detector"), "inverted"),
)
_RIPE_AGE = "7"
_QUICK_CROPS = re.compile(r"wheat|carrots|potatoes|(melon|pumpkin)_stem")
"""Bone meal ages them by two to five at random, so only the last age is sure."""
_QUICK_BONE_MEAL = 4
_BONE_MEAL_PER_AGE = {"cocoa": 1, "sweet_berry_bush": 1, "beetroots": 3}


class Click(NamedTuple):
    item: str | None = None
    """An item, a key of TOOLS, or None for whatever is in hand."""
    face: Face | None = None
    side: Face | None = None
    """The side of the neighbour to click, if not the block itself."""


def made_from(name: str) -> str:
    """The block to place first."""
    bases = (base for pattern, base, _ in _CONVERSIONS if pattern.fullmatch(name))
    return "dirt" if name in _SOILS else next(bases, name)


def further_needs(name: str, wanted: Properties) -> tuple[tuple[str, ...], str | None]:
    """The items that the further clicks may use up, and the tool that they take."""
    count = rule_of("stacks", name)
    more = int(wanted.get(count, 1)) - 1 + (wanted.get("type") == "double")
    more += max(0, len(_faces(name, wanted)) - 1)
    extras = [item_for(name)] * more + ["bone_meal"] * _bone_meal(name, wanted)
    extras += filter(None, [_converting_item(name)])
    return tuple(extras), _SOILS.get(name) or _fire_tool(name, wanted)


@cache
def takes_further_clicks(piece: Piece) -> bool:
    switched = any(pattern.fullmatch(piece.name) for pattern, _ in _SWITCHES)
    return bool(piece.extras or piece.tool or switched)


def next_click(piece: Piece, name: str, has: Properties) -> Click | None:
    """The click that brings a block nearer to the piece's state, if there is one."""
    wanted = piece.values
    if name != piece.name:
        item = _SOILS.get(piece.name) or _converting_item(piece.name)
        is_base = name.replace("grass_block", "dirt") == made_from(piece.name)
        return Click(item, "up") if item and is_base else None
    off = {key for key, value in wanted.items() if has.get(key, value) != value}
    count = rule_of("stacks", name)
    if "type" in off and wanted["type"] == "double":
        return Click(piece.item, "up" if has["type"] == "bottom" else "down")
    if count in off and int(has[count]) < int(wanted[count]):
        return Click(piece.item, "up")
    if bare := [side for side in _faces(name, wanted) if side in off]:
        return Click(piece.item, side=bare[0])
    if "lit" in off and (tool := _fire_tool(name, wanted)):
        return Click(tool, "up")
    young = "age" in off and int(has["age"]) < int(wanted["age"]) and "berries" not in wanted
    if (young or "berries" in off) and _bone_meal(name, wanted):
        return Click("bone_meal")
    if name.endswith("_gate") and "facing" in off:
        # Each second click opens it, away from the player.
        return Click() if OPPOSITE.get(has["facing"]) == wanted["facing"] else None
    switched = (key in off and pattern.fullmatch(name) for pattern, key in _SWITCHES)
    return Click() if piece.item and any(switched) else None


def _converting_item(name: str) -> str | None:
    made = (found.expand(item) for it, _, item in _CONVERSIONS if (found := it.fullmatch(name)))
    return next(made, None)


def _faces(name: str, wanted: Properties) -> list[Face]:
    clings = rule_of("clicks", name) == "faces"
    return [side for side in FACES if clings and wanted.get(side) == "true"]


def _fire_tool(name: str, wanted: Properties) -> str | None:
    if "candle" in name and wanted.get("lit") == "true":
        return "flint_and_steel"
    out = wanted.get("lit") == "false" and wanted.get("waterlogged") != "true"
    return "shovel" if name.endswith("campfire") and out else None


def _bone_meal(name: str, wanted: Properties) -> int:
    if _QUICK_CROPS.fullmatch(name):
        return _QUICK_BONE_MEAL * (wanted.get("age") == _RIPE_AGE)
    ageing = _BONE_MEAL_PER_AGE.get(name, 0) * int(wanted.get("age", 0))
    return ageing + (wanted.get("berries") == "true")
