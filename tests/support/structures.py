"""Structure files, as the game's structure blocks write them."""

import nbtlib
from nbtlib import Compound, Int, List, String


def _state(text):
    name, _, properties = text.rstrip("]").partition("[")
    pairs = (pair.split("=") for pair in properties.split(",") if pair)
    tags = Compound({key: String(value) for key, value in pairs})
    return Compound({"Name": String(f"minecraft:{name}")} | ({"Properties": tags} if tags else {}))


def write_structure(path, blocks, size=None, gzipped=True, order=("pos", "state")):
    """`blocks` maps (x, y, z) to a state such as `oak_log[axis=x]`."""
    palette = list(dict.fromkeys(blocks.values()))
    rows = []
    for at, state in blocks.items():
        tags = {"pos": List[Int](at), "state": Int(palette.index(state))}
        extra = {"nbt": Compound({"id": String("minecraft:chest")})} if "chest" in state else {}
        rows.append(Compound(extra | {key: tags[key] for key in order}))
    root = {
        "size": List[Int](size or [max(axis) + 1 for axis in zip(*blocks, strict=True)]),
        "entities": List[Compound](),
        "blocks": List[Compound](rows),
        "palette": List[Compound](map(_state, palette)),
        "DataVersion": Int(3465),
    }
    nbtlib.File(root).save(path, gzipped=gzipped)
    return path
