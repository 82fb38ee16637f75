"""Drive a bot with SmolVLA, in action chunks.

    pip install 'lerobot[smolvla]' examples/lerobot_robot_biomefleet     (Python 3.12)
    python examples/smolvla.py "walk to the tree" [--model FOLDER_OR_REPO]

NOT RUN WITH THE REAL WEIGHTS. It has been run with LeRobot 0.6.1 on a small SmolVLA with random
weights. The default model was trained on robot arms, so its moves mean nothing here: fine-tune it
on data with the plug-in's state and action keys.
"""

import argparse
import time

import numpy as np
import torch
from lerobot.policies.factory import make_pre_post_processors
from lerobot.policies.smolvla.modeling_smolvla import SmolVLAPolicy
from lerobot.policies.utils import prepare_observation_for_inference
from lerobot_robot_biomefleet.features import ACTION_KEYS, action_of, complete

from orchestrator.chassis import MinecraftChassis


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--model", default="lerobot/smolvla_base")
    parser.add_argument("--rate-hz", type=float, default=20, help="that of its training data")
    parser.add_argument("--seconds", type=float, default=30)
    args = parser.parse_args()

    policy = SmolVLAPolicy.from_pretrained(args.model)
    config = policy.config
    on_device = {"device_processor": {"device": config.device}}
    before, after = make_pre_post_processors(config, args.model, preprocessor_overrides=on_device)
    camera, (state_size,) = next(iter(config.image_features)), config.robot_state_feature.shape

    with MinecraftChassis() as chassis:
        end = time.monotonic() + args.seconds
        while time.monotonic() < end:
            obs = chassis.read_obs()
            state = np.append(obs.joint_states, np.float32(obs.gripper_state))[:state_size]
            seen = {camera: obs.camera, "observation.state": state}
            batch = prepare_observation_for_inference(seen, torch.device(config.device), args.task)
            # The bot plays the last chunk while the model works on this one.
            rows = after(policy.predict_action_chunk(before(batch)))[0].tolist()
            motors = (complete(dict(zip(ACTION_KEYS, row, strict=False)), {}) for row in rows)
            chassis.apply_chunk([action_of(each) for each in motors], args.rate_hz, observed=obs)
            print("tick {tick}: at {position}".format(**obs.metadata))


if __name__ == "__main__":
    main()
