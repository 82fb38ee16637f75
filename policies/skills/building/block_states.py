"""Block states as text, such as `oak_log[axis=x]`, and the table of how each block is placed."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

Properties = Mapping[str, str]

RENAMED = {"sign": "oak_sign", "wall_sign": "oak_wall_sign", "grass_path": "dirt_path"}
"""The blocks that the game has renamed since 1.13."""
_TABLE = json.loads(Path(__file__).parents[1].joinpath("placement.json").read_bytes())
_ITEMS = {block: item for item, block in _TABLE["items"].items() if block}
_GROWN = re.compile(r"^attached_|(?<=dripleaf)_stem$|(?<=bamboo)_sapling$|(?<=kelp|ines)_plant$")


def parse_state(text: str) -> tuple[str, dict[str, str]]:
    name, _, listed = text.removeprefix("minecraft:").removesuffix("]").partition("[")
    return name, {
        key: value for key, _, value in (p.partition("=") for p in listed.split(",") if p)
    }


def format_state(name: str, properties: Properties) -> str:
    listed = ",".join(f"{key}={value}" for key, value in sorted(properties.items()))
    return f"{name}[{listed}]" if listed else name


def matches(pattern: str, name: str) -> bool:
    """A pattern of the table may name a tag, as in `#dirt|clay`."""
    expanded = re.sub(r"#(\w+)", lambda tag: f"(?:{_TABLE['tags'][tag[1]]})", pattern)
    return bool(re.fullmatch(expanded, name))


@cache
def rule_of(section: str, name: str) -> Any:
    """The first row of a section of `placement.json` that matches the block, or None."""
    return next((value for pattern, value in _TABLE[section] if matches(pattern, name)), None)


def item_for(block: str) -> str:
    plain = _GROWN.sub("", re.sub(r"(^|(?<=_))wall_", "", block))
    return str(_ITEMS.get(plain, plain))
