"""A bot looks after itself and its things during any skill. Each case has a plot of one world."""

import itertools
from collections import Counter

import pytest
import pytest_asyncio

from biome.terrain.flat import FlatTerrain
from orchestrator.bots.crew import open_crew
from orchestrator.fleet import Fleet
from orchestrator.inputs.setup import Setup
from orchestrator.wire.server import GetBox, GetEntities, GetPlayer
from policies.skills.context import SkillContext
from policies.skills.inventory_room import make_room
from policies.skills.plan import read_task
from policies.skills.primitives import Wait
from policies.skills.self_care import CaringContext
from policies.skills.skill import perform
from tests.support.stack import source_of

pytestmark = pytest.mark.asyncio(loop_scope="module")

_PLOT_BLOCKS = 160
_PICKAXE = {"iron_pickaxe": 1}


class Plot:
    """Flat ground with feet at y 64. Commands count x and z from its middle with `~`."""

    def __init__(self, crew, z):
        self.crew, self.bot, self.z, self.notes = crew, crew.bots[0], z, []

    async def run(self, *commands):
        here = f"execute positioned 0.0 0 {self.z}.0 run "
        await self.crew.command(*(here + each.replace("@s", self.bot.name) for each in commands))

    async def do(self, action, deadline_s=120, **parameters):
        if "z" in parameters:
            parameters["z"] += self.z
        skill = read_task({"action": action, "parameters": parameters}, self.bot.lore).skill
        [result] = await perform(
            skill, [self.bot], deadline_s=deadline_s, on_progress=self.notes.append
        )
        return result

    async def player(self, index=0):
        return await self.crew.world.server.call(GetPlayer(player=self.crew.bots[index].name))

    async def blocks(self, low, high):
        low, high = ((x, y, z + self.z) for x, y, z in (low, high))
        box = GetBox(world=self.crew.world.name, low=low, high=high)
        return Counter((await self.crew.world.server.call(box)).names)

    async def monsters(self):
        found = await self.crew.world.server.call(GetEntities(world=self.crew.world.name))
        return [it.type for it in found.entities if it.health and it.type in self.bot.lore.hostile]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def fleet():
    async with Fleet() as fleet:
        yield fleet


def crew_of(fleet, bots):
    return open_crew(fleet, Setup(view_distance=3), bots, source=source_of(FlatTerrain()))


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def plot(fleet):
    async def prepared(*commands, kit=None, start="0.5 64 ~0.5"):
        place = Plot(crew, next(plots))
        await place.run("tp @s 0.5 64 ~0.5", "summon pig 0 64 ~", "give @s dirt")
        await place.run("kill @e[type=!player]", "kill @e[type=item]", "clear @s")
        await place.run("effect give @s instant_health 1 9", "effect give @s saturation 1 9")
        await place.bot.act(Wait(ticks=21), 30)
        gifts = [f"give @s {item} {count}" for item, count in (kit or {}).items()]
        await place.run(*gifts, *commands, f"tp @s {start}")
        await place.bot.act(Wait(ticks=2), 9)
        return place

    plots = itertools.count(0, _PLOT_BLOCKS)
    async with crew_of(fleet, 1) as crew:
        await crew.command("difficulty normal", "time set midnight", "gamerule fallDamage true")
        await crew.bots[0].act(Wait(ticks=60), 70)  # A new player cannot be hurt.
        yield prepared


@pytest.mark.parametrize("monster", ["zombie", "creeper", "spider"])
async def test_a_bot_kills_what_attacks_it_and_carries_on(plot, monster):
    place = await plot(
        "fill 3 64 ~ 3 67 ~ oak_log", f"summon {monster} 1 64 ~9", kit={"stone_sword": 1}
    )
    result = await place.do("gather", resource="wood", quantity=3)

    assert result.ok, result.reason
    assert place.bot.state.kills[monster] == 1
    assert (await place.player()).health >= 14


async def test_a_monster_that_is_gone_again_fails_no_action(plot, monkeypatch):
    place = await plot("summon zombie 4 64 ~ {NoAI:1b}")
    entities, start = place.bot.entities, place.bot.state.tick

    async def after_it_has_gone(radius):
        monkeypatch.undo()
        await place.run("kill @e[type=zombie]")
        return [each for each in await entities(radius) if not each.hostile]

    monkeypatch.setattr(place.bot, "entities", after_it_has_gone)
    await CaringContext(place.bot, start + 100).do(Wait(ticks=40))

    assert place.bot.state.tick >= start + 40


async def test_a_badly_hurt_bot_walls_itself_in_and_heals(plot):
    place = await plot(kit={"cobblestone": 16, "bread": 8, "stone_sword": 1})
    await place.run("effect give @s instant_damage 1 1", "summon zombie 5 64 ~")
    await place.do("pathfind", x=20, z=0, deadline_s=5)

    assert (await place.blocks((-3, 64, -3), (4, 66, 3)))["cobblestone"] == 10
    assert (await place.player()).health > 8


async def test_an_unarmed_bot_outruns_a_crowd(plot):
    place = await plot(*(f"summon zombie 5 64 ~{z}" for z in (-1, 0, 1)))
    result = await place.do("pathfind", x=-40, z=0)

    assert result.ok, result.reason
    assert ((await place.player()).health, await place.monsters()) == (20, ["zombie"] * 3)


async def test_a_starving_bot_hunts_and_eats(plot):
    place = await plot("summon cow -9 64 ~ {NoAI:1b}", "effect give @s hunger 5 255")
    await place.bot.act(Wait(ticks=110), 120)
    starved = await place.player()
    result = await place.do("pathfind", x=6, z=0)

    assert result.ok, result.reason
    assert starved.food <= 8
    assert (await place.player()).food > starved.food


async def test_a_bot_leaves_lava_and_puts_itself_out(plot):
    place = await plot("fill -4 63 ~ -4 63 ~ water", "setblock 0 63 ~ lava", start="0.5 63.6 ~0.5")
    result = await place.do("pathfind", x=9, z=0)

    assert result.ok, result.reason
    assert "escapes from burning" in [note.text for note in place.notes]
    assert place.bot.state.hazard is None


async def test_a_burning_bot_pours_its_water_and_takes_it_back(plot):
    place = await plot("setblock 0 63 ~ lava", kit={"water_bucket": 1}, start="0.5 63.6 ~0.5")
    result = await place.do("pathfind", x=9, z=0)

    assert result.ok, result.reason
    assert place.bot.state.hazard is None
    assert (await place.player()).inventory == {"water_bucket": 1}


async def test_a_shelter_leaves_rails_where_they_lie(plot):
    place = await plot("fill -2 64 ~-2 2 64 ~2 rail")
    result = await place.do("shelter")

    assert result.ok, result.reason
    assert (await place.blocks((-2, 64, -2), (2, 64, 2)))["rail"] == 25


async def test_a_full_inventory_loses_junk_and_no_iron(plot):
    kit = {"dirt": 64 * 33, "furnace": 2, "raw_iron": 5, "coal": 5} | _PICKAXE
    place = await plot(kit=kit | {"dirt": 64 * 32})
    result = await place.do("craft", item="iron_ingot", quantity=2)
    held = (await place.player()).inventory

    assert result.ok, result.reason
    assert (held["iron_ingot"], held["raw_iron"], held["furnace"]) == (2, 3, 2)


async def test_what_a_skill_does_not_want_goes_before_junk(plot):
    place = await plot(kit={"dirt": 64 * 33, "oak_fence": 64 * 3})
    ctx = SkillContext(place.bot, place.bot.state.tick + 100, unwanted=["oak_fence"])
    await make_room(ctx, "diamond")

    assert (await place.player()).inventory == {"dirt": 64 * 33}


async def test_nothing_of_worth_is_thrown_away(plot):
    kit = {"diamond": 64 * 33, "furnace": 2, "raw_iron": 5, "coal": 5}
    place = await plot(kit=kit)
    result = await place.do("craft", item="iron_ingot", quantity=2)

    assert result.reason.startswith("the inventory is full")
    assert (await place.player()).inventory == kit


async def test_a_bot_in_open_water_swims_to_land_to_craft(plot):
    place = await plot("fill -15 58 ~-15 15 63 ~15 water", kit={"oak_planks": 12})
    await place.bot.act(Wait(ticks=20), 30)
    result = await place.do("craft", item="chest")

    assert result.ok, result.reason


async def test_the_next_skill_returns_to_a_furnace_that_was_left(plot):
    place = await plot(kit={"furnace": 1, "raw_iron": 3, "coal": 1} | _PICKAXE)
    stopped = await place.do("craft", item="iron_ingot", quantity=3, deadline_s=12)
    await place.do("pathfind", x=9, z=0)

    assert not stopped.ok
    assert (await place.player()).inventory == {
        "furnace": 1,
        "raw_iron": 2,
        "iron_ingot": 1,
    } | _PICKAXE


@pytest.mark.parametrize("state", ["half=top,open=true", "half=top,open=false", "half=bottom"])
async def test_a_ladder_that_ends_in_a_hatch_leads_up_and_down(plot, state):
    place = await plot(
        "fill -2 55 ~-2 2 63 ~2 bedrock",
        "fill 0 56 ~ 0 57 ~1 air",
        "fill 0 56 ~ 0 62 ~ ladder[facing=south]",
        hatch := f"setblock 0 63 ~ oak_trapdoor[facing=south,{state}]",
        start="0.5 56 ~1.5",
    )
    up = await place.do("pathfind", x=4, y=64, z=0, deadline_s=10)
    await place.run("setblock 0 63 ~ air", hatch)
    down = await place.do("pathfind", x=0, y=56, z=1, deadline_s=10)

    assert (up.reason, down.reason, (await place.player()).health) == (None, None, 20)


async def test_a_bot_leaves_a_house_by_its_door_and_never_by_its_wall(plot):
    door = [
        f"setblock -4 {y} ~ oak_door[facing=east,half={half}]"
        for y, half in ((64, "lower"), (65, "upper"))
    ]
    place = await plot("fill -4 63 ~-4 4 67 ~4 cobblestone hollow", kit=_PICKAXE)
    shut_in = await place.do("pathfind", x=10, y=64, z=0)
    await place.run(*door)
    house = await place.blocks((-4, 63, -4), (4, 67, 4))
    result = await place.do("pathfind", x=10, y=64, z=0)

    assert shut_in.reason.startswith("found no way there")
    assert result.ok, result.reason
    assert await place.blocks((-4, 63, -4), (4, 67, 4)) == house


async def test_wood_comes_from_trees_and_not_from_a_cabin(plot):
    place = await plot(
        "fill 3 64 ~-2 7 66 ~2 oak_log",
        "fill 4 64 ~-1 6 66 ~1 air",
        "fill 3 67 ~-2 7 67 ~2 oak_planks",
        "fill -14 67 ~-2 -10 69 ~2 oak_leaves",
        "fill -12 64 ~ -12 68 ~ oak_log",
    )
    result = await place.do("gather", resource="wood", quantity=3)

    assert result.ok, result.reason
    assert (await place.blocks((3, 64, -2), (7, 67, 2)))["oak_log"] == 48


@pytest.mark.parametrize(("kit", "least"), [({"cobblestone": 32}, 3), ({}, 0)])
async def test_no_diamond_falls_into_lava(plot, kit, least):
    place = await plot(
        "fill -1 30 ~-1 9 33 ~1 air",
        "fill 4 28 ~-1 6 29 ~1 lava",
        "fill 4 34 ~ 6 34 ~ diamond_ore",
        kit=_PICKAXE | kit,
        start="0.5 30 ~0.5",
    )
    await place.do("gather", resource="diamond", quantity=3, deadline_s=20)
    left = (await place.blocks((4, 34, 0), (6, 34, 0)))["diamond_ore"]
    held = (await place.player()).inventory.get("diamond", 0)

    assert (held + left, held >= least) == (3, True)


@pytest.mark.parametrize(
    ("depth", "task"),
    [(1, {"action": "gather", "resource": "clay_ball"}), (8, {"action": "dive", "block": "clay"})],
)
async def test_a_bot_digs_under_water_and_comes_up_for_air(plot, depth, task):
    bed = 63 - depth
    place = await plot(f"fill 3 {bed + 1} ~-3 9 63 ~3 water", f"fill 3 {bed} ~-3 9 {bed} ~3 clay")
    await place.run("gamerule naturalRegeneration false")
    result = await place.do(**task, quantity=16)
    state = await place.player()
    await place.run("gamerule naturalRegeneration true")

    assert result.ok, result.reason
    assert (state.inventory["clay_ball"], state.health) == (16, 20)


@pytest.mark.parametrize("ground", ["dirt", "sand"])
async def test_a_shelter_from_empty_hands_keeps_monsters_out(plot, ground):
    place = await plot(f"fill -12 61 ~-12 12 63 ~12 {ground}")
    result = await place.do("shelter")
    await place.run("summon zombie 2 64 ~", "summon spider -2 64 ~")
    await place.bot.act(Wait(ticks=100), 110)

    assert result.ok, result.reason
    assert not any(each.in_sight for each in await place.bot.entities(16) if each.hostile)
    assert (await place.player()).health == 20


async def test_give_arrives_up_and_down_a_slope(fleet):
    async with crew_of(fleet, 2) as crew:
        place, receiver = Plot(crew, 0), crew.bots[1].name
        await place.run(*(f"fill {x} 64 -5 9 {63 + x} 5 stone" for x in range(1, 9)))
        await place.run("give @s diamond 9", f"tp {receiver} 4.5 68 0.5")
        for start in ("0.5 64 0.5", "8.5 72 0.5", "6.5 70 3.5"):
            await place.run(f"tp @s {start}")
            await place.bot.act(Wait(ticks=4), 9)
            result = await place.do("give", item="diamond", quantity=3, player=receiver)
            assert result.ok, result.reason
            assert result.ticks < 110, "the first throw missed"

        assert (await place.player(1)).inventory == {"diamond": 9}
