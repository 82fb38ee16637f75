"""Drive a bot with OpenVLA, which gives one action at a time, a few times a second.

    pip install torch torchvision accelerate transformers==4.40.1 timm==0.9.10 tokenizers==0.19.1
    python examples/openvla.py "walk to the tree"

NOT RUN WITH THE REAL WEIGHTS, which need a GPU with 16 GB and run code from the model's repository.
Only `drive` has been run, with a stand-in for the model. OpenVLA was trained on robot arms: here
its hand's reach is a walk, its wrist the head, and a closed gripper the left mouse button.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from orchestrator.chassis import Action, MinecraftChassis

Model = Callable[[Image.Image], NDArray[np.float64]]
"""Gives the hand's change in x (ahead), y (left), z, roll, pitch and yaw, and 1 for open."""

DATASET = "bridge_orig"
FULL_REACH_METRES = 0.03
"""A step of the hand this long is a walk at full speed."""


def load(name: str, task: str, device: str) -> Model:
    import torch
    from transformers import AutoModelForVision2Seq, AutoProcessor

    processor = AutoProcessor.from_pretrained(name, trust_remote_code=True)
    model = AutoModelForVision2Seq.from_pretrained(
        name, torch_dtype=torch.bfloat16, low_cpu_mem_usage=True, trust_remote_code=True
    ).to(device)
    prompt = f"In: What action should the robot take to {task}?\nOut:"

    def predict(picture: Image.Image) -> NDArray[np.float64]:
        inputs = processor(prompt, picture).to(device, dtype=torch.bfloat16)
        return np.asarray(model.predict_action(**inputs, unnorm_key=DATASET, do_sample=False))

    return predict


def drive(chassis: MinecraftChassis, model: Model, seconds: float) -> None:
    end = time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        obs = chassis.read_obs()
        ahead, left, _, _, down, turn, opened = model(Image.fromarray(obs.camera))
        walk = np.array([-left, -ahead]) / FULL_REACH_METRES
        head = chassis.read_obs().joint_states[2:4]
        # Spread the turn over as long as the model took, so that it ends as the next one comes.
        path = [Action(walk, look, 1 - opened) for look in (head, head + np.array([turn, -down]))]
        chassis.apply_chunk(path, rate_hz=np.clip(1 / (time.monotonic() - began), 0.1, 20))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--model", default="openvla/openvla-7b")
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("--seconds", type=float, default=30)
    args = parser.parse_args()
    model = load(args.model, args.task, args.device)
    with MinecraftChassis(width=224, height=224) as chassis:
        drive(chassis, model, args.seconds)
        print("ended at", chassis.read_obs().metadata["position"])


if __name__ == "__main__":
    main()
