"""Building on the real server, judged by what the server holds."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager

import pytest
import pytest_asyncio

from biome.terrain.flat import Fill, FlatTerrain
from orchestrator.bots.crew import open_crew
from orchestrator.fleet import Fleet
from orchestrator.inputs.setup import Setup
from orchestrator.wire.server import GetPlacements, GetPlayer
from policies.skills.plan import read_task
from policies.skills.skill import perform
from tests.support.build_audit import audit
from tests.support.stack import source_of
from tests.support.structures import write_structure

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def flat_site(game):
    @asynccontextmanager
    async def opened(*fills, bots=1, kit=None, **parameters):
        skill = read_task({"action": "build", "parameters": parameters}, game).skill
        if kit is None:
            kit = skill.blueprint.materials() + Counter(dirt=32, diamond_shovel=1)
        land = source_of(FlatTerrain(fills=[Fill(*fill) for fill in fills]))
        async with open_crew(fleet, Setup(view_distance=3), bots, kit=kit, source=land) as crew:
            await crew.command("gamerule fallDamage true")
            yield crew, skill

    async with Fleet() as fleet:
        yield opened


async def exact(crew, skill, **options):
    found = await audit(crew, skill, **options)
    assert (found.wrong, found.twice, found.litter) == (0, 0, 0)
    return found.built


async def placements(crew):
    return (await crew.world.server.call(GetPlacements(world=crew.world.name))).placements


async def test_a_team_finishes_a_castle_after_losing_a_bot(flat_site):
    async with flat_site(bots=4, structure="castle", dimensions=[9, 9, 9]) as (crew, skill):
        built = await exact(crew, skill, killing=True)
        assert built.lost == {crew.bots[0].name: "the bot died"}
        assert min(built.placed.values()) > 20
        assert built.scaffolding > 0
        assert [bot.state.health for bot in crew.bots[1:]] == [20] * 3
        order = {each.at: n for n, each in enumerate(await placements(crew))}
        planned = skill.blueprint.cells > 1
        x0, y0, z0 = built.corner
        for y, z, x in zip(*(planned[1:] & planned[:-1]).nonzero(), strict=True):
            assert order[x0 + x, y0 + y, z0 + z] < order[x0 + x, y0 + y + 1, z0 + z]


async def test_a_bot_that_is_kicked_leaves_its_claims_to_the_other(flat_site):
    async with flat_site(bots=2, structure="platform", dimensions=[12, 1, 12]) as (crew, skill):
        begun = asyncio.Event()
        building = asyncio.create_task(
            perform(skill, crew.bots, on_progress=lambda note: "stand" in note.text and begun.set())
        )
        await begun.wait()
        await crew.command(f"kick {crew.bots[1].name}")
        [result] = await building
        assert list(result.value.lost) == [crew.bots[1].name]
        assert [each.count for each in await placements(crew)] == [1] * 144


async def test_a_bot_restocks_from_a_kit_of_more_kinds_than_it_has_slots(flat_site, game, tmp_path):
    kinds = [name for name in game.blocks if name.endswith(("_wool", "_concrete", "_planks"))][:42]
    blocks = {(n % 7, 0, n // 7): kind for n, kind in enumerate(kinds)}
    path = write_structure(tmp_path / "quilt.nbt", blocks)
    kit = {"iron_ingot": 1} | dict.fromkeys(kinds, 2)
    async with flat_site(kit=kit, structure=str(path)) as (crew, skill):
        [bot] = crew.bots
        assert (len(bot.state.inventory), len(bot.store)) == (32, 11)
        assert (await exact(crew, skill)).exact
        assert not bot.store
        take = read_task({"action": "take", "parameters": {"item": kinds[-1]}}, game).skill
        await perform(take, [bot])
        held = (await crew.world.server.call(GetPlayer(player=bot.name))).inventory
        assert (held["iron_ingot"], held[kinds[-1]]) == (1, 1)


async def test_a_team_restocks_from_chests_and_takes_only_what_it_builds_with(flat_site):
    parameters = {"structure": "wall", "dimensions": [9, 3, 1], "x": 4, "y": 64, "z": 9}
    async with flat_site(bots=2, kit={}, **parameters) as (crew, skill):
        fill = "item replace block 3 64 -4 container"
        await crew.command(
            "setblock 3 64 -4 chest",
            f"{fill}.0 with cobblestone 27",
            f"{fill}.1 with diamond_pickaxe",
        )
        assert sum((await exact(crew, skill)).placed.values()) == 27
        assert not any(bot.state.inventory for bot in crew.bots)


async def test_a_house_gets_a_door_of_spare_planks(flat_site):
    kit = {"oak_planks": 128, "cobblestone": 64}
    parameters = {"structure": "house", "dimensions": [5, 5, 5], "x": 6, "y": 64, "z": 6}
    async with flat_site(kit=kit, **parameters) as (crew, skill):
        built = await exact(crew, skill)
        assert built.exact
        assert await crew.bots[0].blocks([built.door]) == ["oak_door"]


async def test_a_floor_is_cut_into_a_hill_with_headroom_to_lay_it(flat_site):
    parameters = {"structure": "platform", "dimensions": [11, 1, 11], "x": 3, "y": 64, "z": -5}
    async with flat_site(("dirt", (7, 64, -9), (20, 67, 9)), **parameters) as (crew, skill):
        assert (await exact(crew, skill)).cleared == 7 * 11 * 3


async def test_a_fault_of_ours_is_not_taken_for_a_lost_bot(flat_site, monkeypatch):
    async with flat_site(structure="platform", dimensions=[1, 1, 1]) as (crew, skill):
        monkeypatch.setattr(crew.bots[0], "act", None)
        with pytest.raises(TypeError):
            await perform(skill, crew.bots)


async def test_missing_materials_are_listed_before_anything_moves(flat_site):
    parameters = {"structure": "wall", "dimensions": [5, 8, 1], "blocks": ["stone", "bricks"]}
    async with flat_site(bots=2, kit={"stone": 10}, **parameters) as (crew, skill):
        [result] = await perform(skill, crew.bots)
        assert result.reason.startswith("missing materials: 15 stone, 8 dirt, 5 bricks;")
        assert (result.ticks, await placements(crew)) == (0, [])


async def test_spare_scaffolding_does_not_hide_missing_dirt(flat_site):
    parameters = {"structure": "wall", "dimensions": [2, 8, 1], "blocks": ["dirt"]}
    async with flat_site(kit={"cobblestone": 64}, **parameters) as (crew, skill):
        [result] = await perform(skill, crew.bots)
        assert result.reason.startswith("missing materials: 16 dirt;")


async def test_a_wall_juts_out_over_a_chasm(flat_site):
    parameters = {"structure": "wall", "dimensions": [12, 4, 1], "x": 0, "y": 64, "z": 3}
    async with flat_site(("air", (4, 50, -20), (30, 63, 20)), **parameters) as (crew, skill):
        assert sum((await exact(crew, skill)).placed.values()) == 48


async def test_a_bot_digs_its_way_to_a_cell_that_no_route_leads_to(flat_site):
    parameters = {"structure": "box", "dimensions": [1, 1, 1], "x": 9, "y": 64, "z": 0}
    async with flat_site(("dirt", (5, 64, -7), (16, 72, 7)), **parameters) as (crew, skill):
        assert (await exact(crew, skill)).cleared == 1


async def test_it_gathers_when_told_to(flat_site):
    parameters = {"structure": "wall", "dimensions": [4, 2, 1], "blocks": ["wood"], "gather": True}
    async with flat_site(("oak_log", (6, 64, 6), (6, 67, 6)), kit={}, **parameters) as (
        crew,
        skill,
    ):
        assert sum((await exact(crew, skill)).placed.values()) == 8


@pytest.mark.parametrize(
    ("fill", "start"),
    [
        (("air", (9, 70, 9), (9, 70, 9)), "0.5 66.9 0.5"),
        (("air", (-2, 56, -2), (2, 58, 2)), "0.5 56 0.5"),
        (("water", (-14, 58, -14), (14, 63, 14)), "0.5 62 0.5"),
    ],
    ids=["air", "cave", "lake"],
)
async def test_it_builds_on_the_dry_surface(flat_site, fill, start):
    kit = {"oak_planks": 9, "diamond_pickaxe": 1, "diamond_shovel": 1}
    async with flat_site(fill, kit=kit, structure="platform", dimensions=[3, 1, 3]) as (
        crew,
        skill,
    ):
        await crew.command(f"tp {crew.bots[0].name} {start}")
        x, y, z = (await exact(crew, skill)).corner
        assert y == 64
        assert await crew.bots[0].blocks([(x + 1, y - 1, z + 1)]) == ["grass_block"]


async def test_it_clears_wild_blocks_and_spares_built_ones(flat_site):
    parameters = {"structure": "house", "dimensions": [5, 5, 5], "x": 4, "y": 64, "z": 4}
    async with flat_site(("dirt", (7, 64, 7), (9, 65, 9)), **parameters) as (crew, skill):
        assert (await exact(crew, skill)).cleared == 8
        assert sum((await exact(crew, skill)).placed.values()) == 0
        await crew.command("setblock 6 65 6 chest")
        [result] = await perform(skill, crew.bots)
        assert result.reason.startswith("chest is in the way at 6, 65, 6")


async def test_a_file_with_attached_and_floating_blocks(flat_site, tmp_path):
    blocks = {(x, 0, z): "stone" for x in range(3) for z in range(3)} | {
        (0, 1, 0): "oak_door[half=lower,facing=east]",
        (0, 2, 0): "oak_door[half=upper,facing=east]",
        (1, 1, 1): "stone",
        (1, 1, 2): "wall_torch[facing=south]",
        (2, 1, 1): "oak_log[axis=x]",
        (2, 2, 2): "oak_stairs[facing=north,half=top]",
        (2, 5, 0): "glass",
    }
    path = write_structure(tmp_path / "hut.nbt", blocks)
    async with flat_site(structure=str(path)) as (crew, skill):
        assert (await exact(crew, skill)).scaffolding > 0


async def test_building_again_turns_and_finishes_what_stands(flat_site, tmp_path):
    blocks = {
        (0, 1, 0): "oak_stairs[facing=north,half=bottom]",
        (1, 1, 0): "potted_poppy",
        (2, 1, 0): "sand",
        (2, 0, 0): "air",
    }
    parameters = {"structure": str(write_structure(tmp_path / "a.nbt", blocks)), "x": 3, "y": 64}
    async with flat_site(**parameters, z=3) as (crew, skill):
        await crew.command("setblock 3 64 3 oak_stairs[facing=east]", "setblock 4 64 3 flower_pot")
        assert (await exact(crew, skill)).exact


async def test_a_bot_that_climbs_out_after_the_work_is_done_leaves_no_pillar(flat_site):
    well = ("stone", (8, 62, 3), (10, 67, 5)), ("air", (9, 64, 4), (9, 67, 4))
    parameters = {"structure": "platform", "dimensions": [7, 2, 3], "x": 1, "y": 64, "z": 1}
    async with flat_site(*well, bots=2, **parameters) as (crew, skill):
        await crew.command(f"tp {crew.bots[1].name} 9.5 64 4.5")
        assert (await exact(crew, skill)).scaffolding > 0
