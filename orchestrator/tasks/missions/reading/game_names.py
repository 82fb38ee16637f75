"""Names of blocks, items and mobs: today's, and Malmo's from before Minecraft 1.13.

An old name stands for a family, such as `wool`, of which a colour or a variant picks one.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Literal

from orchestrator.backends.live_world import GAME_VERSION
from orchestrator.background import Background
from orchestrator.tasks.missions.reading.xml_reader import XmlNode
from policies.skills.building.block_states import RENAMED
from policies.skills.game_data import known_name, load_game_data, normalise_name
from policies.skills.minecraft_data import read_table

Kind = Literal["block", "item"]

_OLD_VERSION = "1.12.2"
_RENAMED_SINCE = RENAMED | {
    "cactus_green": "green_dye",
    "rose_red": "red_dye",
    "dandelion_yellow": "yellow_dye",
}
_COLOURS = (
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray", "light_gray"),
    *("cyan", "purple", "blue", "brown", "green", "red", "black"),
)
_COLOUR = re.compile(
    f"({'|'.join(_COLOURS)})_(?:wool|carpet|stained|terracotta|concrete|dye|bed|banner|wall_banner)"
)
_DYES = {"ink_sac": "black", "cocoa_beans": "brown", "lapis_lazuli": "blue", "bone_meal": "white"}
_WOOD = re.compile("(oak|spruce|birch|jungle|acacia|dark_oak)_")
_OLD_MOBS = {
    "ozelot": "ocelot",
    "pig_zombie": "zombified_piglin",
    "mushroom_cow": "mooshroom",
    "lava_slime": "magma_cube",
    "villager_golem": "iron_golem",
    "snow_man": "snow_golem",
    "entity_horse": "horse",
    "evocation_illager": "evoker",
    "vindication_illager": "vindicator",
    "wither_boss": "wither",
}
_NAMED_STATES = {
    "lit_": {"lit": "true"},
    "unlit_": {"lit": "false"},
    "powered_(repeater|comparator)": {"powered": "true"},
    ".*_inverted": {"inverted": "true"},
    "(.*_)?double_.*slab": {"type": "double"},
}
"""By pattern, the properties for which the old game had a block of its own."""
_FIRST_MEMBERS = {"tallgrass": "grass", "unlit_redstone_torch": "redstone_torch"}
_AXES = {"up": "y", "down": "y", "north": "z", "south": "z", "east": "x", "west": "x"}


class GameNames:
    """With `legacy`, a name in both versions has its old meaning, and old names are shown."""

    def __init__(self, data: Path, *, legacy: bool) -> None:
        self.legacy = legacy
        self.data = data
        self.game = load_game_data(data, GAME_VERSION)
        read = partial(read_table, data)
        self._properties = {
            block["name"]: {s["name"]: s.get("values", ["true", "false"]) for s in block["states"]}
            for block in read(GAME_VERSION, "blocks")
        }
        self.old_biomes: dict[int, str] = {b["id"]: b["name"] for b in read(_OLD_VERSION, "biomes")}
        self._block_ids = {block["name"]: block["id"] for block in read(_OLD_VERSION, "blocks")}
        flattening = json.loads((data / "pc/common/legacy.json").read_bytes())
        self._numbered = {key: _name_in(state) for key, state in flattening["blocks"].items()}
        self._today: dict[Kind, Collection[str]] = {
            "block": self.game.blocks,
            "item": self.game.items,
        }
        self._families: dict[Kind, dict[str, list[str]]] = {}
        self._old: dict[Kind, dict[str, str]] = {}
        for kind, known in self._today.items():
            members = defaultdict(list)
            for key, state in flattening[f"{kind}s"].items():
                if (name := _name_in(state)) in known:
                    members[int(key.partition(":")[0])].append(name)
            families = self._families[kind] = {
                old["name"].replace("light_gray_", "silver_"): sorted(
                    dict.fromkeys(found),
                    key=lambda name: name != _FIRST_MEMBERS.get(old["name"], old["name"]),
                )
                for old in read(_OLD_VERSION, f"{kind}s")
                if (found := members[old["id"]])
            }
            if kind == "item":
                # The table of old numbers knows one egg, and Malmo's 1.11 had another name here.
                families["spawn_egg"] = [name for name in known if name.endswith("_spawn_egg")]
                families["totem"] = families["totem_of_undying"]
            # The shortest wins, such as `wooden_slab` over `double_wooden_slab`.
            ranked = sorted(families, key=len, reverse=True)
            self._old[kind] = {name: old for old in ranked for name in families[old]}
        self._old["block"] |= {"cave_air": "air", "dead_bush": "deadbush"}
        self._old["block"] |= {name: f"unpowered_{name}" for name in ("repeater", "comparator")}
        self._shown_blocks: dict[str | None, str] = {None: "air"}
        self._shown_blocks.update(self._old["block"].items() if legacy else ())
        self._variants = {_variant_of(name) for name in self._old["block"]}
        self._variants |= {"top", "bottom", "head", "foot", "upper", "lower"}
        self.state = lru_cache(4_096)(self._state)

    def family(self, kind: Kind, given: str, qualifiers: Sequence[str] = ()) -> list[str]:
        """Today's names for a type, narrowed by any of some colours or variants."""
        name, today, families = normalise_name(given), self._today[kind], self._families[kind]
        if name in today and not (self.legacy or qualifiers):
            return [name]
        if name not in today and name not in families:
            if kind == "item" and name in self._families["block"]:
                families = self._families["block"]
            else:
                name = known_name(given, sorted({*today, *families}), kind)
        family = families.get(name) or [name]
        words = {_snake(word).replace("silver", "light_gray") for word in qualifiers}
        if not any(map(_colour_of, family)):
            words -= {*_COLOURS}  # As in Malmo, a colour that does not apply is passed over.
        chosen = [member for member in family if words & _qualities(member)]
        if words and not chosen and len(family) > 1:
            raise ValueError(f"has no {given[:40]} that is {' or '.join(qualifiers)[:60]}")
        return chosen or family

    def item(self, given: str, qualifiers: Sequence[str] = ()) -> str:
        if (name := self.family("item", given, qualifiers)[0]) not in self.game.items:
            raise ValueError(f"has {given[:40]}, which is a block and not an item")
        return name

    def _state(self, given: str, colour: str = "", variant: str = "", face: str = "") -> str:
        """A block state for the console. As in Malmo, what does not apply is passed over."""
        shapes = self._properties[self.family("block", given)[0]]
        values = {key: variant.lower() for key in shapes if variant.lower() in shapes[key]}
        foreign = _snake(variant) in self._variants and not any(
            _snake(variant) in _qualities(member) for member in self.family("block", given)
        )
        qualifiers = [word for word in (colour, "" if values or foreign else variant) if word]
        name, face = self.family("block", given, qualifiers)[0], face.lower()
        if name.endswith("torch") and "wall" not in name and _AXES.get(face, "y") != "y":
            name = name.replace("torch", "wall_torch")
        wanted = {"facing": face, "axis": _AXES.get(face, ""), "persistent": "true"}
        for pattern, named in _NAMED_STATES.items():
            wanted |= named if re.match(pattern, given) else {}
        offered = self._properties[name]
        values |= {key: word for key, word in wanted.items() if word in offered.get(key, ())}
        listed = ",".join(f"{key}={value}" for key, value in values.items())
        return f"{name}[{listed}]" if listed else name

    def layer(self, given: str) -> str:
        """The block of `35:14`, `minecraft:wool:14` or `stone` in an old flat world's string."""
        name, _, data = normalise_name(given).partition(":")
        number = name if name.isdigit() else self._block_ids.get(name)
        return self._numbered.get(f"{number}:{data or 0}") or self.family("block", name)[0]

    def mob(self, given: str) -> str:
        return known_name(_snake(given), self.game.mobs, "mob")

    def shown_mob(self, name: str) -> str:
        if not self.legacy:
            return name
        olds = (old for old, new in _OLD_MOBS.items() if new == name != "horse")
        return next(olds, name).title().replace("_", "")

    def members(self, kind: Kind, node: XmlNode) -> set[str]:
        """Today's names for an element's list of types, with its colours and variants."""
        types, qualifiers = node.text("type").split(), node.qualifiers()
        return {name for given in types for name in self.family(kind, given, qualifiers)}

    def shown(self, kind: Kind, name: str) -> str:
        return self._old[kind].get(name, name) if self.legacy else name

    def shown_blocks(self, names: Sequence[str | None]) -> list[str | None]:
        """A block that is not loaded reads as air."""
        return list(map(self._shown_blocks.get, names, names))

    def described(self, kind: Kind, name: str) -> dict[str, str]:
        """The `type`, and the `colour` or `variant` where an old name needs one."""
        shown = self.shown(kind, name)
        if not self.legacy or len(self._families[kind].get(shown, ())) < 2:
            return {"type": shown}
        if colour := _colour_of(name):
            return {"type": shown, "colour": colour.replace("light_gray", "silver").upper()}
        return {"type": shown, "variant": _variant_of(name)}

    def is_solid(self, name: str | None) -> bool:
        return name in self.game.blocks and self.game.blocks[name].solid


@cache
def load_names(*, legacy: bool) -> GameNames:
    with Background() as background:
        data = background.run(background.fleet.node()).minecraft_data
    return GameNames(data, legacy=legacy)


def _snake(given: str) -> str:
    """A word such as `PigZombie` or `LIME`, as it is written today."""
    name = normalise_name(re.sub("(?<=[a-z])(?=[A-Z])", "_", given))
    return _OLD_MOBS.get(name, name)


def _name_in(state: str) -> str:
    name = normalise_name(state).partition("[")[0]
    return _RENAMED_SINCE.get(name, name)


@cache
def _colour_of(name: str) -> str | None:
    return found[1] if (found := _COLOUR.match(name)) else _DYES.get(name)


def _variant_of(name: str) -> str:
    if wood := _WOOD.match(name):
        return wood[1]
    name = name.replace("polished_", "smooth_").replace("azure_bluet", "houstonia")
    if name.startswith("infested_"):
        name = re.sub("(?<=_)(mossy|cracked|chiseled)_stone", r"\1", name).removesuffix("s")
    return re.sub("^infested_|_spawn_egg$|_slab$", "", name)


@cache
def _qualities(name: str) -> set[str | None]:
    return {name, _colour_of(name), _variant_of(name)}
