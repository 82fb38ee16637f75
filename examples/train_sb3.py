"""Train Stable-Baselines3's PPO in the simulator, and try it on seeds that it has not seen.

pip install stable-baselines3
python examples/train_sb3.py
"""

import gymnasium
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

EXPLORE = "orchestrator.gym:BiomeFleet/Explore-v0"

with (
    gymnasium.make(EXPLORE, backend="sim", seeds="train") as training,
    Monitor(gymnasium.make(EXPLORE, backend="sim", seeds="validation")) as unseen,
):
    model = PPO("MlpPolicy", training, gamma=0.95, learning_rate=1e-3, seed=0, device="cpu")
    for steps in (0, 30_000):
        model.learn(steps)
        unseen.reset(seed=0)
        new_biomes, _ = evaluate_policy(model, unseen, n_eval_episodes=25, deterministic=False)
        print(f"after {steps} steps: {new_biomes + 1:.1f} biomes an episode (simulated)")
