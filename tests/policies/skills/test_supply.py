"""Getting things by each method, on the real server and bridge, judged by the server's state."""

from contextlib import asynccontextmanager

import pytest
import pytest_asyncio

from biome.terrain.flat import Fill, FlatTerrain, Patch
from orchestrator.backends.world_source import flat_source
from orchestrator.bots.crew import open_crew
from orchestrator.fleet import Fleet
from orchestrator.inputs.setup import Setup
from orchestrator.wire.server import GetBox, GetPlayer
from policies.skills.plan import read_task
from policies.skills.primitives import Equip, Use
from policies.skills.skill import perform
from tests.support.stack import source_of

pytestmark = pytest.mark.asyncio(loop_scope="module")

POND = "fill 6 63 0 7 63 1 water"


class Scene:
    def __init__(self, crew):
        self.crew, [self.bot] = crew, crew.bots

    async def attempt(self, action, **parameters):
        skill = read_task({"action": action, "parameters": parameters}, self.bot.lore).skill
        return (await perform(skill, [self.bot]))[0]

    async def do(self, action, **parameters):
        """Gives the inventory, as the server has it after the skill has succeeded."""
        result = await self.attempt(action, **parameters)
        assert result.ok, result.reason
        return (await self.crew.world.server.call(GetPlayer(player=self.bot.name))).inventory

    async def blocks(self, low, high):
        box = GetBox(world=self.crew.world.name, low=low, high=high)
        return (await self.crew.world.server.call(box)).names


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def scene():
    @asynccontextmanager
    async def opened(kit, *commands, source=None):
        setup, source = Setup(view_distance=3), source or flat_source()
        async with open_crew(fleet, setup, kit=kit, source=source) as crew:
            if commands:
                await crew.command(*commands)
            yield Scene(crew)

    async with Fleet() as fleet:
        yield opened


async def test_mixed_planks_and_everyday_names(scene):
    kit = {"oak_planks": 2, "birch_planks": 2, "cobblestone": 4, "cobbled_deepslate": 4}
    async with scene(kit | {"spruce_log": 2}) as world:
        await world.do("craft", item="furnace")

        assert (await world.do("craft", item="wooden door"))["spruce_door"] == 3


async def test_what_a_world_cannot_give_is_refused_at_once(scene):
    async with scene({"oak_planks": 9}) as world:
        results = [
            await world.attempt("craft", item="bed"),
            await world.attempt("gather", resource="obsidian"),
            await world.attempt("mine", block="netherrack"),
            await world.attempt("gather", resource="cactus"),
            await world.attempt("shear"),
        ]

    assert not any(result.ok or result.ticks for result in results)
    for result, cause in zip(results, ("sheep", "lava", "Nether", "flat", "living"), strict=True):
        assert cause in result.reason


async def test_a_bot_goes_to_the_biome_that_has_what_it_wants(scene):
    cactus = [
        Fill("sand", (-204, 63, 6), (-196, 63, 14)),
        Fill("cactus", (-200, 64, 10), (-200, 65, 10)),
    ]
    land = FlatTerrain(patches=[Patch("desert", -56, -4, 12, 12)], fills=cactus)
    async with scene({}, source=source_of(land)) as world:
        assert (await world.do("gather", resource="cactus"))["cactus"]
        assert (
            "the map has no savanna" in (await world.attempt("craft", item="acacia_planks")).reason
        )


async def test_a_bot_in_deep_water_swims_to_land_to_put_its_table_down(scene):
    lake = FlatTerrain(fills=[Fill("water", (-16, 54, -16), (16, 63, 16))])
    async with scene({"oak_planks": 12}, "tp @a 0 63 0", source=source_of(lake)) as world:
        assert (await world.do("craft", item="chest"))["chest"] == 1


async def test_buckets_obsidian_and_concrete(scene):
    kit = {"bucket": 1, "diamond_pickaxe": 1, "red_concrete_powder": 2}
    async with scene(kit, POND, "fill -9 63 0 -8 63 1 lava") as world:
        assert (await world.do("fill", fluid="water"))["water_bucket"] == 1
        held = await world.do("gather", resource="obsidian", quantity=2)
        assert (held["obsidian"], held["water_bucket"]) == (2, 1)
        assert (await world.do("craft", item="red_concrete", quantity=2))["red_concrete"] == 2
        assert "water_bucket" not in await world.do("pour", x=0, y=64, z=20)
        assert await world.blocks((0, 64, 20), (0, 64, 20)) == ["water"]


async def test_obsidian_is_cast_beside_a_floor_and_not_taken_from_a_portal(scene):
    built = "fill -7 64 -2 -4 64 3 oak_planks", "fill 3 64 3 3 66 3 obsidian"
    kit = {"water_bucket": 1, "diamond_pickaxe": 1}
    async with scene(kit, "fill -9 63 0 -8 63 1 lava", *built) as world:
        assert (await world.do("gather", resource="obsidian"))["obsidian"] == 1
        assert await world.blocks((-7, 64, -2), (-4, 64, 3)) == ["oak_planks"] * 24
        assert await world.blocks((3, 64, 3), (3, 66, 3)) == ["obsidian"] * 3


async def test_a_stone_pickaxe_is_made_of_deepslate_where_there_is_no_stone(scene):
    deep = FlatTerrain(fills=[Fill("deepslate", (-110, -64, -110), (110, 63, 110))])
    kit = {"wooden_pickaxe": 1, "stick": 2, "crafting_table": 1}
    async with scene(kit, source=source_of(deep)) as world:
        assert (await world.do("craft", item="stone_pickaxe"))["stone_pickaxe"] == 1


async def test_a_full_inventory_loses_no_filled_bucket(scene):
    async with scene({"bucket": 2, "dirt": 35 * 64}, POND) as world:
        held = await world.do("fill", fluid="water")
        assert (held["bucket"], held["water_bucket"]) == (1, 1)


async def test_a_field_is_sown_and_bread_is_grown(scene):
    kit = {"wheat_seeds": 12, "oak_planks": 12, "bone": 6, "water_bucket": 1}
    async with scene(kit, "fill -3 64 1 3 64 1 rail") as world:
        await world.do("farm", quantity=9, harvest=False)
        assert await world.blocks((-3, 64, 1), (3, 64, 1)) == ["rail"] * 7
        assert (await world.blocks((-9, 64, -9), (9, 64, 9))).count("wheat") == 9
        assert (await world.do("craft", item="bread"))["bread"] == 1


async def test_a_bot_that_waits_for_an_egg_spends_the_night_behind_walls(scene):
    night = "time set 14000", "gamerule doDaylightCycle true", "gamerule doMobSpawning true"
    async with scene({"dirt": 16}, "summon chicken 9 64 0", "difficulty easy", *night) as world:
        egg = read_task({"action": "craft", "parameters": {"item": "egg"}}, world.bot.lore)
        await perform(egg.skill, [world.bot], deadline_s=10)
        x, y, z = world.bot.state.cell
        assert (await world.blocks((x - 1, y, z - 1), (x + 1, y + 2, z + 1))).count("dirt") >= 9


async def test_shearing_milking_hunting_far_and_stripping(scene):
    kit = {"shears": 1, "bucket": 1, "oak_log": 1, "stone_axe": 1}
    async with scene(kit, "summon sheep 5 64 5", "summon cow -38 64 0") as world:
        assert any(item.endswith("_wool") for item in await world.do("shear"))
        assert (await world.do("fill", fluid="milk"))["milk_bucket"] == 1
        await world.do("pathfind", x=0, z=0)
        assert (await world.do("gather", resource="raw beef"))["beef"]
        assert (await world.do("craft", item="stripped_oak_log"))["stripped_oak_log"] == 1


async def test_a_right_click_that_changes_nothing_fails(scene):
    async with scene({"bucket": 1, "wooden_hoe": 1}, "setblock 1 63 0 stone") as world:
        outcomes = []
        for item, cell in (
            ("bucket", (0, 63, 1)),
            ("wooden_hoe", (1, 63, 0)),
            ("wooden_hoe", (0, 63, 1)),
        ):
            await world.bot.act(Equip(item=item), 20)
            outcomes.append((await world.bot.act(Use(cell=cell), 40)).reason)

    assert outcomes == [
        "using bucket on the grass_block at 0, 63, 1 changed nothing",
        "using wooden_hoe on the stone at 1, 63, 0 changed nothing",
        "",
    ]
