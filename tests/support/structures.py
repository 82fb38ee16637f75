"""Structure files, as structure blocks, WorldEdit, Litematica and MCEdit write them."""

import nbtlib
import numpy as np
from nbtlib import ByteArray, Compound, Int, List, LongArray, Short, String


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


def _in_order(blocks, missing):
    """The size, and each cell's block: x changes fastest, then z, then y."""
    width, height, depth = size = [max(axis) + 1 for axis in zip(*blocks, strict=True)]
    return size, [blocks.get((x, y, z), missing) for y, z, x in np.ndindex(height, depth, width)]


def _spans(size):
    return {key: Short(span) for key, span in zip(("Width", "Height", "Length"), size, strict=True)}


def write_sponge(path, blocks, version):
    size, cells = _in_order(blocks, "structure_void")
    # Indexes from 126 on take both one byte and two.
    palette = {state: 126 + index for index, state in enumerate(dict.fromkeys(cells))}
    indexes = (palette[state] for state in cells)
    data = [byte for n in indexes for byte in ([n] if n < 128 else [n % 128 - 128, n >> 7])]
    tags = {"Palette": Compound({f"minecraft:{key}": Int(n) for key, n in palette.items()})}
    root = _spans(size) | {"Version": Int(version), "DataVersion": Int(3465)}
    if version == 3:
        root["Blocks"] = Compound(tags | {"Data": ByteArray(data)})
        nbtlib.File({"Schematic": Compound(root)}).save(path, gzipped=True)
    else:
        root |= tags | {"BlockData": ByteArray(data)}
        nbtlib.File(root, root_name="Schematic").save(path, gzipped=True)
    return path


def write_litematic(path, blocks):
    """The region is selected from its far corner, which gives it a negative size."""
    size, cells = _in_order(blocks, "structure_void")
    palette = list(dict.fromkeys(["air", *cells]))
    bits = max(2, (len(palette) - 1).bit_length())
    packed = sum(palette.index(state) << bits * n for n, state in enumerate(cells))
    longs = np.frombuffer(packed.to_bytes(-(-bits * len(cells) // 64) * 8, "little"), "<i8")
    region = {
        "Position": Compound({axis: Int(span + 4) for axis, span in zip("xyz", size, strict=True)}),
        "Size": Compound({axis: Int(-span) for axis, span in zip("xyz", size, strict=True)}),
        "BlockStatePalette": List[Compound](map(_state, palette)),
        "BlockStates": LongArray(longs.tolist()),
    }
    root = {"Version": Int(6), "Regions": Compound({"main": Compound(region)})}
    nbtlib.File(root).save(path, gzipped=True)
    return path


def write_mcedit(path, blocks):
    """`blocks` maps (x, y, z) to a block's number and its data."""
    size, cells = _in_order(blocks, (0, 0))
    ids, data = (ByteArray(list(part)) for part in zip(*cells, strict=True))
    root = _spans(size) | {"Materials": String("Alpha"), "Blocks": ids, "Data": data}
    nbtlib.File(root, root_name="Schematic").save(path, gzipped=True)
    return path
