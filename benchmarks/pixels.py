"""Steps a second of a vector of 16 `Pixels-v0` at 64×64, beside those of other checkouts.

python -m benchmarks.pixels [CHECKOUT...]

Each checkout runs in a process of its own, in turns, with the same random actions.
"""

import argparse
import statistics
import subprocess
import sys
from pathlib import Path

PLAY = """
import time, gymnasium, numpy, orchestrator.gym
env = gymnasium.make_vec("BiomeFleet/Pixels-v0", 16)
env.reset(seed=0)
actions = numpy.random.default_rng(0).uniform(-1, 1, (600, 16, 8)).astype("f4")
for step, action in enumerate(actions):
    if step == 200:
        started = time.perf_counter()
    env.step(action)
print(400 * 16 / (time.perf_counter() - started))
env.close()
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    rates: dict[Path, list[float]] = {each: [] for each in (Path.cwd(), *args.checkouts)}
    for _ in range(args.rounds):
        for checkout, measured in rates.items():
            command = [sys.executable, "-c", PLAY]
            measured.append(float(subprocess.check_output(command, cwd=checkout)))
    for checkout, measured in rates.items():
        print(f"{checkout}: {statistics.median(measured):,.0f} steps a second")


if __name__ == "__main__":
    main()
