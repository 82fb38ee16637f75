"""Each baseline follows its published rule."""

from dataclasses import replace

import numpy as np
import pytest

from biome.names import IDS
from biome.terrain.flat import FlatTerrain, Patch
from policies.blind import Random, Straight
from policies.frontier import Frontier, FrontierClosest, FrontierCluster
from policies.oracle import Oracle, OracleCluster, OracleLookahead
from policies.protocol import Hop, Settings
from tests.policies.walker import Walker, biome_at


def square(biome, cell_x, cell_z, radius=3):
    return Patch(biome, cell_x - radius, cell_z - radius, 2 * radius + 1, 2 * radius + 1)


def walker_among(policy, *patches, **options):
    return Walker(policy, FlatTerrain(patches=patches), **options)


def decisions(walker, count, **changes):
    observation = replace(walker.observation(), **changes)
    return [walker.policy.act(observation) for _ in range(count)]


def aim(walker):
    (action,) = decisions(walker, 1)
    return biome_at(walker.atlas, *action.points[-1])


def test_random_is_uniform():
    counts = np.bincount([hop.direction for hop in decisions(walker_among(Random), 4000)])
    assert counts == pytest.approx([500] * 8, rel=0.15)


def test_straight_keeps_one_heading_which_depends_on_the_seed():
    hops = [set(decisions(walker_among(Straight, seed=seed), 5)) for seed in range(40)]
    assert {len(kept) for kept in hops} == {1}
    assert len(set.union(*hops)) == 8


def test_the_frontiers_choose_the_largest_the_nearest_and_the_nearest_region():
    patches = square("desert", 100, 0, 10), square("jungle", 0, -10, 0), square("swamp", -40, 0, 1)
    frontiers = Frontier, FrontierClosest, FrontierCluster
    assert [walker_among(kind, *patches).step() for kind in frontiers] == [Hop(2), Hop(4), Hop(6)]


def test_cells_that_touch_only_at_corners_are_no_region():
    diagonal = [square("jungle", 5 + step, 5 + step, 0) for step in range(5)]
    assert walker_among(FrontierCluster, *diagonal, square("swamp", -40, 0)).step() == Hop(6)


@pytest.mark.parametrize("policy", [Frontier, FrontierClosest, FrontierCluster])
def test_a_frontier_ignores_what_is_visited_or_out_of_sight(policy):
    walker = walker_among(policy, square("desert", 20, 0, 10), square("swamp", 0, 140))
    visited = frozenset({IDS["plains"], IDS["desert"]})
    assert len(set(decisions(walker, 60, visited=visited))) == 8

    walker = Walker(policy, walker.atlas, settings=Settings(frontier_radius=150))
    assert set(decisions(walker, 5, visited=visited)) == {Hop(0)}


@pytest.mark.parametrize(("penalty", "chosen"), [(0, {2, 6}), (1, {6})])
def test_frontier_breaks_ties_at_random_and_shuns_its_own_trail(penalty, chosen):
    patches = square("desert", 50, 0), square("swamp", -50, 0)
    walker = walker_among(Frontier, *patches, settings=Settings(frontier_penalty=penalty))
    trail = np.array([(0, 30, 64, 2), (20, 2, 64, 2)], float)
    assert {hop.direction for hop in decisions(walker, 30, trail=trail)} == chosen


def test_the_oracle_aims_at_the_nearest_interior_cell_and_not_along_the_compass():
    action = walker_among(Oracle, Patch("desert", 20, 7, 30, 30)).step()
    assert action.points == ((22.5 * 4, 9.5 * 4),)


def test_the_oracle_enters_a_biome_that_has_no_interior():
    walker = walker_among(Oracle, square("desert", 20, 7, 0))
    walker.step()
    assert IDS["desert"] in walker.visited


def test_the_oracle_keeps_its_heading_when_its_window_is_empty():
    walker = walker_among(Oracle, square("desert", 30, 0), square("swamp", 0, 70))
    for _ in range(4):
        walker.step()
    assert walker.x > 220
    assert walker.z == pytest.approx(2)
    assert walker.policy.report() == {"planned_biomes": 2}


@pytest.mark.parametrize(("budget_s", "planned"), [(34, 1), (36, 2), (71, 3)])
def test_the_oracle_plans_at_one_and_a_half_times_a_walk(budget_s, planned):
    patches = square("desert", 25, 0, 2), square("swamp", 50, 0, 2)
    walker = walker_among(Oracle, *patches, budget_s=budget_s)
    walker.step()
    assert walker.policy.report() == {"planned_biomes": planned}


def test_the_oracle_gives_up_a_biome_that_it_cannot_reach():
    patches = square("desert", 20, 0, 10), square("swamp", -50, 0)
    walker = walker_among(Oracle, *patches, wall=lambda x, z: x > 20, budget_s=80).play()
    assert IDS["swamp"] in walker.visited


def test_the_other_oracles_pass_over_a_near_lone_biome_for_a_group():
    group = square("swamp", -40, 0), square("jungle", -48, 0), square("taiga", -48, 8)
    oracles = Oracle, OracleCluster, OracleLookahead
    aims = [aim(walker_among(kind, square("desert", 30, 0), *group)) for kind in oracles]
    assert aims == [IDS["desert"], IDS["swamp"], IDS["swamp"]]
