"""Gymnasium environments. Importing this registers them; `orchestrator.gym.parallel` and
`orchestrator.gym.team` have PettingZoo's."""

import gymnasium

gymnasium.register(
    "BiomeFleet/Explore-v0",
    entry_point="orchestrator.gym.explore:ExploreEnv",
    vector_entry_point="orchestrator.gym.vector:ExploreVectorEnv",
)
gymnasium.register("BiomeFleet/Task-v0", entry_point="orchestrator.gym.task:TaskEnv")
gymnasium.register("BiomeFleet/Mission-v0", entry_point="orchestrator.gym.mission:MissionEnv")
gymnasium.register(
    "BiomeFleet/Pixels-v0",
    entry_point="orchestrator.gym.pixels:PixelEnv",
    vector_entry_point="orchestrator.gym.pixel_vector:PixelVectorEnv",
)
