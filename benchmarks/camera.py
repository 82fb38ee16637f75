"""Steps a second through `MinecraftChassis` in lockstep, each with a picture.

python -m benchmarks.camera [--sides 64,256] [--steps 3000] [--world DIR] [--pictures FILE.png]

The bot sprints, jumps and turns, so chunks stream in as it goes. Where the system allows, Python,
the bridge and the server are held to one core between them.
"""

import argparse
import json
import math
import time
from pathlib import Path

import numpy as np
import psutil
from numpy.typing import NDArray
from PIL import Image

from orchestrator.chassis import Action, MinecraftChassis

_WARM_UP_STEPS = 300
_PICTURES = 6
_STUCK_BLOCKS_PER_S = 1.5


def _cpu_s() -> list[float]:
    """Of this process, and of each child."""
    me = psutil.Process()
    return [sum(each.cpu_times()[:2]) for each in (me, *me.children(recursive=True))]


def _roam(chassis: MinecraftChassis, steps: int) -> tuple[float, list[NDArray[np.uint8]]]:
    """Returns the blocks covered, and some of what was seen."""
    heading, blocks, pictures = 0.0, 0.0, []
    before = chassis.read_obs().metadata["position"]
    for step in range(steps):
        look = heading + 0.5 * math.sin(step / 30), -0.15
        obs = chassis.step(Action((0, -1), look, metadata={"jump": True, "sprint": True}))
        if step % 20 == 19:
            now = obs.metadata["position"]
            covered, before = math.dist(before[::2], now[::2]), now
            blocks += covered
            heading += 2 * (covered < _STUCK_BLOCKS_PER_S)
        if step % math.ceil(steps / _PICTURES) == 0:
            pictures.append(obs.camera)
    return blocks, pictures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--sides", default="64,256", help="of the pictures, in pixels")
    parser.add_argument("--steps", type=int, default=3_000, help="at 64×64; fewer for larger ones")
    parser.add_argument("--world", type=Path, help="a save, in place of the default seed")
    parser.add_argument("--pictures", type=Path, help="keep a strip of the last size's frames")
    args = parser.parse_args()
    me = psutil.Process()
    if pinned := hasattr(me, "cpu_affinity"):
        me.cpu_affinity((me.cpu_affinity() or [0])[-1:])
    for side in map(int, args.sides.split(",")):
        steps = max(1, args.steps * 64 // side)
        with MinecraftChassis(width=side, height=side, lockstep=True, world=args.world) as chassis:
            _roam(chassis, _WARM_UP_STEPS * 64 // side)
            began, spent = time.perf_counter(), _cpu_s()
            blocks, pictures = _roam(chassis, steps)
            wall_s, cpu_s = time.perf_counter() - began, np.subtract(_cpu_s(), spent)
            spent = _cpu_s()
            chassis.reset()
            reset_cpu_s = sum(_cpu_s()) - sum(spent)
        outcome = {
            "side": side,
            "steps": steps,
            "blocks": round(blocks),
            "one_core": pinned,
            "steps_per_s": round(steps / wall_s),
            "steps_per_cpu_s": round(steps / cpu_s.sum()),
            "python_ms": round(1000 * cpu_s[0] / steps, 2),
            "node_ms": round(1000 * cpu_s[1:].sum() / steps, 2),
            "reset_cpu_s": round(reset_cpu_s, 2),
        }
        print(json.dumps(outcome), flush=True)
    if args.pictures:
        Image.fromarray(np.hstack(pictures)).save(args.pictures)


if __name__ == "__main__":
    main()
