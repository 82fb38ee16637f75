"""Writes tiny Java saves, bit by bit and without the reader's code."""

import gzip
import io
import struct
import zlib
from collections import defaultdict

import lz4.block
from nbtlib import Byte, Compound, File, Int, List, Long, LongArray, String

V1_20_1 = 3465


def nbt_bytes(fields):
    buffer = io.BytesIO()
    File(fields).write(buffer)
    return buffer.getvalue()


def _container(values, entry, least_bits):
    palette = {value: index for index, value in enumerate(dict.fromkeys(values))}
    container = Compound(palette=List([entry(value) for value in palette]))
    if len(palette) > 1:
        bits = max(least_bits, (len(palette) - 1).bit_length())
        step = 64 // bits
        words = (
            sum(
                palette[value] << bits * place for place, value in enumerate(values[at : at + step])
            )
            for at in range(0, len(values), step)
        )
        container["data"] = LongArray([word - (word >> 63 << 64) for word in words])
    return container


def _namespaced(name):
    return String(name if ":" in name else f"minecraft:{name}")


def _block(state):
    name, _, properties = state.rstrip("]").partition("[")
    entry = Compound(Name=_namespaced(name))
    if properties:
        pairs = (pair.split("=") for pair in properties.split(","))
        entry["Properties"] = Compound({key: String(value) for key, value in pairs})
    return entry


def section(y, blocks="stone", biomes="plains"):
    """`blocks` and `biomes` are one name, or all 4,096 and 64 in [y, z, x] order."""
    blocks, biomes = ([names] if isinstance(names, str) else names for names in (blocks, biomes))
    return Compound(
        Y=Byte(y),
        block_states=_container(blocks, _block, 4),
        biomes=_container(biomes, _namespaced, 1),
    )


def chunk(*sections, status="minecraft:full", version=V1_20_1, lowest=-4):
    return nbt_bytes(
        {
            "DataVersion": Int(version),
            "Status": String(status),
            "yPos": Int(lowest),
            "sections": List[Compound](sections or [section(3)]),
        }
    )


def _lz4(data):
    packed = lz4.block.compress(data, store_size=False)
    block = struct.pack("<8sBIII", b"LZ4Block", 0x20, len(packed), len(data), 0) + packed
    return block + struct.pack("<8sBIII", b"LZ4Block", 0x10, 0, 0, 0)


PACKERS = {1: gzip.compress, 2: zlib.compress, 3: bytes, 4: _lz4}


def write_save(folder, chunks=None, *, compression=2, external=False, seed=7, **level):
    """`chunks` maps (chunk_x, chunk_z) to NBT. Further keywords replace fields of level.dat."""
    (folder / "region").mkdir(parents=True)
    data = {
        "DataVersion": Int(V1_20_1),
        "Version": Compound(Name=String("1.20.1")),
        "WorldGenSettings": Compound(seed=Long(seed)),
        "SpawnX": Int(8),
        "SpawnY": Int(64),
        "SpawnZ": Int(-3),
    }
    (folder / "level.dat").write_bytes(gzip.compress(nbt_bytes({"Data": Compound(data | level)})))
    regions = defaultdict(lambda: bytearray(8192))
    for (x, z), nbt in ({(0, 0): chunk()} if chunks is None else chunks).items():
        packed = PACKERS[compression](nbt)
        if external:
            (folder / "region" / f"c.{x}.{z}.mcc").write_bytes(packed)
            packed = b""
        record = struct.pack(">IB", len(packed) + 1, compression + 128 * external) + packed
        record += bytes(-len(record) % 4096)
        region = regions[x >> 5, z >> 5]
        place = len(region) // 4096 << 8 | len(record) // 4096
        struct.pack_into(">I", region, 4 * (z % 32 * 32 + x % 32), place)
        region += record
    for (x, z), region in regions.items():
        (folder / "region" / f"r.{x}.{z}.mca").write_bytes(region)
    return folder
