"""The search for walks that collect many biomes soon.

A label is a walk: where it ends, when, and which biomes it still wants. Round n spreads the labels
that have gained n biomes over the lattice, as in Dijkstra's algorithm, and those that touch a
wanted biome open round n + 1. A node keeps only its few best labels with distinct wants, so walks
to every part of the map survive. Labels rank by their time less the prices of their gains, which
lets a slower walk that has the rare biomes beat a faster one that has used up the common ones.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biome.atlas import UNKNOWN
from biome.kernels import kernel
from policies.route.lattice import MOVES, Lattice
from policies.travel import Floats

_LABEL = np.dtype(
    [
        ("wanted", np.int64),
        ("node", np.int32),
        ("parent", np.int32),
        ("seconds", np.float32),
        ("worth_s", np.float32),
        ("gained", np.uint8),
    ],
    align=True,
)
_BUCKETS = 4096

Labels = NDArray[np.void]
"""Records of `_LABEL`. `parent` is an index, or -1; `gained` is a biome, or `UNKNOWN`."""
Ints = NDArray[np.int32]


class Effort(NamedTuple):
    labels_per_node: int
    slack_s: float
    """A round ends so long after its first gain."""


def search(
    lattice: Lattice,
    is_open: NDArray[np.bool_],
    starts: dict[int, float],
    wanted: int,
    prices_s: Floats,
    horizon_s: float,
    effort: Effort,
) -> list[Labels]:
    """The labels of each round. Parents are indices into all of the rounds put end to end.

    `starts` gives the time to each first node. `wanted` has a bit per biome. Only the first gain
    may lie beyond `horizon_s`, so that there is somewhere to go until the very end.
    """
    steps = MOVES @ (1, lattice.frame.width)
    # No move stays within a bucket, so the order inside one does not matter.
    bucket_s = float(lattice.move_s.min())
    slots = np.empty(len(is_open) * effort.labels_per_node, _LABEL)
    cutoffs = np.where(is_open, np.float32(np.inf), np.float32(-np.inf))
    openers = np.array(
        [(wanted, node, -1, seconds, 0, UNKNOWN) for node, seconds in starts.items()], _LABEL
    )
    rounds: list[Labels] = []
    count = 0
    while len(openers):
        # Near the horizon there is no time left to profit from what is still wanted.
        weight = max(0.0, 1 - float(openers["seconds"].min()) / horizon_s) ** 0.5
        limit_s = float(horizon_s) if rounds else np.inf
        order, opened = _spread(
            openers, slots, count, lattice.move_s, steps, cutoffs.copy(), lattice.biomes,
            lattice.detour_s, weight, bucket_s, float(effort.slack_s), limit_s,
        )  # fmt: skip
        rounds.append(slots.take(order))
        openers = np.empty(opened, _LABEL)
        _gain(rounds[-1], count, lattice.biomes, lattice.detour_s, prices_s, openers)
        count += len(order)
        if len(rounds) > 1:
            openers = openers[openers["seconds"] <= horizon_s]
    return rounds


@kernel
def _spread(
    openers: Labels,
    slots: Labels,
    first_index: int,
    move_s: Floats,
    steps: NDArray[np.int64],
    cutoffs: Floats,
    biomes: NDArray[np.uint8],
    detour_s: Floats,
    weight: float,
    bucket_s: float,
    slack_s: float,
    limit_s: float,
) -> tuple[Ints, int]:
    """One round. Returns the slots in the order that they were settled, and their number of gains.

    A node takes only labels that rank below its cutoff.

    The queue is a row of buckets, each a circular doubly linked list of slots. The list's head
    comes after the slots in `after` and `before`.
    """
    size = len(slots)
    per_node = size // len(cutoffs)
    ranks = np.full(size, np.inf, np.float32)
    after = np.arange(size + _BUCKETS, dtype=np.int32)
    before = after.copy()
    order = np.empty(size, np.int32)
    lowest = np.inf
    for index in range(len(openers)):
        lowest = min(lowest, openers[index]["seconds"] - weight * openers[index]["worth_s"])
    settled = gains = opened = bucket = 0
    last_bucket = _BUCKETS - 1
    while bucket <= last_bucket:
        if opened < len(openers):
            label = openers[opened]
            opened += 1
            parent, gained, moves = label["parent"], label["gained"], -1
        else:
            slot = after[size + bucket]
            if slot == size + bucket:
                bucket += 1
                continue
            after[size + bucket], before[after[slot]] = after[slot], size + bucket
            ranks[slot] = -np.inf
            order[settled] = slot
            label = slots[slot]
            parent, gained, moves = first_index + settled, UNKNOWN, len(steps)
            settled += 1
            for place in range(biomes.shape[1]):
                biome = biomes[label["node"], place]
                if biome == UNKNOWN:
                    break
                if label["wanted"] >> biome & 1:
                    gains += 1
                    # A walk that stands in the biome goes on in the next round only.
                    moves *= detour_s[label["node"], place] > 0
                    last_bucket = int(min(last_bucket, bucket + slack_s / bucket_s))
        origin, wanted, worth_s = label["node"], label["wanted"], label["worth_s"]
        for move in range(abs(moves)):
            node, seconds = origin, label["seconds"]
            if moves > 0:
                seconds += move_s[origin, move]
                if seconds >= limit_s:
                    continue
                node += steps[move]
            rank = seconds - weight * worth_s - lowest
            if rank >= cutoffs[node]:
                continue
            first = node * per_node
            chosen = first
            for slot in range(first, first + per_node):
                if ranks[slot] == np.inf or slots[slot]["wanted"] == wanted:
                    chosen = slot
                    break
                if ranks[slot] > ranks[chosen]:
                    chosen = slot
            if rank >= ranks[chosen]:
                continue
            ranks[chosen] = rank
            kept = slots[chosen]
            kept["wanted"], kept["node"], kept["parent"] = wanted, node, parent
            kept["seconds"], kept["worth_s"], kept["gained"] = seconds, worth_s, gained
            cutoff = ranks[first]
            for slot in range(first + 1, first + per_node):
                cutoff = max(cutoff, ranks[slot])
            cutoffs[node] = cutoff
            after[before[chosen]], before[after[chosen]] = after[chosen], before[chosen]
            head = size + max(bucket, int(min(rank / bucket_s, _BUCKETS - 1)))
            after[chosen], before[chosen] = after[head], head
            before[after[head]] = chosen
            after[head] = chosen
    return order[:settled], gains


@kernel
def _gain(
    labels: Labels,
    first_index: int,
    biomes: NDArray[np.uint8],
    detour_s: Floats,
    prices_s: Floats,
    openers: Labels,
) -> None:
    """Fill `openers` with each label's gain of each wanted biome at its node."""
    count = 0
    for index in range(len(labels)):
        label = labels[index]
        for place in range(biomes.shape[1]):
            biome = biomes[label["node"], place]
            if biome == UNKNOWN:
                break
            if label["wanted"] >> biome & 1:
                opener = openers[count]
                opener["wanted"] = label["wanted"] ^ 1 << biome
                opener["node"], opener["parent"] = label["node"], first_index + index
                opener["seconds"] = label["seconds"] + detour_s[label["node"], place]
                opener["worth_s"] = label["worth_s"] + prices_s[biome]
                opener["gained"] = biome
                count += 1
