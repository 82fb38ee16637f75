"""`scout`: one weight vector scores every candidate, and is learnt by natural policy gradient.

In training a bot draws its goal from a softmax of the scores. After a round, the biomes that
followed each choice are regressed on how the chosen goal's features differed from the expected
ones, beside a baseline for the state. The coefficients of those differences are the natural
gradient, and the weights take a step of a fixed KL divergence along it.

biomefleet train --policy scout --out scout.json
"""

import math
from typing import NamedTuple

import numpy as np

from biome.atlas import CELL_BLOCKS
from policies.learning.hyperparameters import Hyperparameters
from policies.learning.learner import Learner, TrainingPolicy, Values, weights_of
from policies.learning.scout_candidates import FEATURES, NO_BIOME, candidates_of
from policies.protocol import TICKS_PER_S, Briefing, Observation, Policy, Waypoints

LONGEST_LEG_BLOCKS = 96.0
INSIDE_CELL_BLOCKS = 1.5
HORIZON_S = 120.0
"""A biome found this much later counts for 1/e as much."""
FIRST_STEP_KL, LAST_STEP_KL = 0.1, 0.01
RIDGE = 1e-3


class _ScoutBase(Policy):
    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._heading = 0.0, 0.0
        self._goal = np.zeros(2)
        self._failed_goals = np.empty((0, 2))

    def act(self, observation: Observation) -> Waypoints:
        if observation.stuck_actions:
            self._failed_goals = np.vstack((self._failed_goals, self._goal))
            # It then prefers any way to the one that failed.
            self._heading = -self._heading[0], -self._heading[1]
        goals, features = candidates_of(observation, self._heading, self._failed_goals)
        dx, dz, biome, _ = goals[self._choose(features, observation)].tolist()
        blocks = math.hypot(dx, dz)
        x, z = ((cell + 0.5) * CELL_BLOCKS for cell in observation.cell)
        self._heading, self._goal = (dx / blocks, dz / blocks), np.array((x + dx, z + dz))
        until = None if biome == NO_BIOME else int(biome)
        if until is not None and blocks <= LONGEST_LEG_BLOCKS + self.settings.goal_tolerance:
            return Waypoints(((x + dx, z + dz),), INSIDE_CELL_BLOCKS, until)
        share = min(LONGEST_LEG_BLOCKS / blocks, 1)
        tolerance = min(self.settings.goal_tolerance, blocks * share / 2)
        return Waypoints(((x + dx * share, z + dz * share),), tolerance, until)

    def _choose(self, features: Values, observation: Observation) -> int:
        raise NotImplementedError


class Scout(_ScoutBase):
    """Takes the candidate with the highest score."""

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._values = np.array(weights_of("scout", briefing).values[0])

    def _choose(self, features: Values, observation: Observation) -> int:
        return int(features.dot(self._values).argmax())


class _Trajectory(NamedTuple):
    """One episode, with a row for each choice."""

    score_gradients: Values
    """The chosen candidate's features, less the expected ones."""
    baseline_terms: Values
    returns: Values


class ScoutLearner(Learner):
    policy = "scout"
    learns_while_playing = False

    def __init__(self, hyper: Hyperparameters) -> None:
        super().__init__(hyper)
        self.trajectories: dict[int, _Trajectory] = {}

    def training_policy(self, briefing: Briefing, episode: int, progress: float) -> TrainingPolicy:
        return ScoutTrainingPolicy(briefing, self, episode)

    def end_round(self, progress: float) -> None:
        trajectories = [self.trajectories.pop(episode) for episode in sorted(self.trajectories)]
        gradients, baselines, returns = map(np.concatenate, zip(*trajectories, strict=True))
        table = np.hstack((gradients, baselines))
        # einsum adds in one order, where a threaded BLAS would not repeat on another machine.
        moments = np.einsum("ni,nj->ij", table, table) / len(table)
        correlations = np.einsum("ni,n->i", table, returns) / len(table)
        count = len(FEATURES)
        gradient = np.linalg.solve(moments + RIDGE * np.eye(len(moments)), correlations)[:count]
        fisher = moments[:count, :count] + RIDGE * np.eye(count)
        if (divergence := gradient @ fisher @ gradient / 2) > 0:
            step_kl = FIRST_STEP_KL * (LAST_STEP_KL / FIRST_STEP_KL) ** progress
            self.values[0] += gradient * math.sqrt(step_kl / divergence)


class ScoutTrainingPolicy(_ScoutBase, TrainingPolicy):
    def __init__(self, briefing: Briefing, learner: ScoutLearner, episode: int) -> None:
        super().__init__(briefing)
        self._learner = learner
        self._episode = episode
        self._chosen: list[Values] = []
        self._expected: list[Values] = []
        self._history: list[tuple[int, int, int]] = []

    def _choose(self, features: Values, observation: Observation) -> int:
        scores = features.dot(self._learner.values[0])
        chances = np.exp(scores - scores.max())
        choice = int((scores + self.rng.gumbel(size=len(scores))).argmax())
        self._chosen.append(features[choice])
        self._expected.append(chances.dot(features) / chances.sum())
        self._note(observation)
        return choice

    def finish(self, observation: Observation, *, died: bool) -> None:
        self._note(observation)
        ticks, ticks_left, counts = np.array(self._history, float).T
        horizon_ticks = HORIZON_S * TICKS_PER_S
        returns = np.zeros(len(ticks))
        for at in reversed(range(len(ticks) - 1)):
            discount = math.exp((ticks[at] - ticks[at + 1]) / horizon_ticks)
            returns[at] = discount * (counts[at + 1] - counts[at] + returns[at + 1])
        expected = np.array(self._expected)
        scope = 1 - np.exp(-ticks_left[:-1, None] / horizon_ticks)
        known = np.column_stack((np.ones(len(expected)), counts[:-1] / 20, expected))
        baseline_terms = np.hstack((known, known * scope))
        trajectory = _Trajectory(np.array(self._chosen) - expected, baseline_terms, returns[:-1])
        self._learner.trajectories[self._episode] = trajectory

    def _note(self, observation: Observation) -> None:
        self._history.append((observation.tick, observation.ticks_left, len(observation.visited)))
