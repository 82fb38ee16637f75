"""`biomefleet server --save`, on real processes, with stock mineflayer."""

import asyncio
import json
import os
import random
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from orchestrator.backends.offline_uuid import offline_uuid
from orchestrator.backends.saves.reading import read_state
from orchestrator.fleet import Fleet
from tests.support import standalone
from tests.support.standalone import bots_on, server_with

KILLS = int(os.environ.get("BIOMEFLEET_TEST_KILLS", 2))
JOIN = """
    const bot = (bots.al = connect('Al', { port: %d }))
    bot.on('error', () => {})
    await once(bot, 'spawn')
    await bot.waitForChunksToLoad()
    await bot.waitForTicks(2)
    bot.at = (x, y, z) => bot.blockAt(bot.entity.position.clone().set(x, y, z))
"""


@pytest.fixture(scope="module")
def node():
    return asyncio.run(Fleet().node()).binary


@pytest.fixture(scope="module")
def bots(node):
    with bots_on(type("NoServer", (), {"port": 0}), node) as bots:
        yield bots


def serving(folder, *flags):
    return server_with("--save", folder, "--view-distance", "2", *flags)


def run(server, *commands):
    server.send(*commands, "list")
    server.expect("players online")


def test_a_world_is_as_it_was_left_and_another_reader_agrees(tmp_path, bots, node):
    with serving(tmp_path, "--flat", "--no-living", "--difficulty", "hard") as server:
        bots.run(JOIN % server.port)
        run(
            server,
            *("setblock -2 64 0 chest", "setblock 2 64 0 furnace", "setblock 0 64 3 red_bed"),
            "setblock 600 100 -600 oak_stairs[facing=east,half=top]",
            *("give Al diamond 5", "give Al raw_iron 9", "give Al coal 2"),
            "item replace entity Al armor.head with iron_helmet{Damage:7,Note:[1b,2b]}",
            *("effect give Al speed infinite 200", "gamemode adventure Al", "tp Al 1.5 64 1.25"),
            *("summon cow 9 64 9 {NoAI:1b,Health:4f}", "summon boat -9 64 9"),
            *("summon sheep 9 64 -9 {NoAI:1b,Color:14,Sheared:1b}", "xp add Al 20"),
            "summon experience_orb 20 64 20 {Value:7}",
            *("time set 7000", "weather thunder", "gamerule keepInventory true"),
            *(
                "setworldspawn 40 64 -40",
                "spawnpoint Al 99 64 5",
                'scoreboard objectives add deaths deathCount "Deaths"',
            ),
            *("scoreboard objectives setdisplay sidebar deaths", "tag @e add kept"),
            *("team add red", "team modify red color red", "team join red @e[type=cow]"),
            *('bossbar add job "Job"', "bossbar set job players Al", "bossbar set job value 5"),
        )
        bots.run("""
            const bot = bots.al, id = (name) => bot.registry.itemsByName[name].id
            await bot.waitForTicks(3)
            const chest = await bot.openContainer(bot.at(-2, 64, 0))
            await chest.deposit(id('diamond'), null, 3)
            chest.close()
            await bot.toss(id('coal'), null, 1)
            const furnace = await bot.openFurnace(bot.at(2, 64, 0))
            await furnace.putInput(id('raw_iron'), null, 9)
            await furnace.putFuel(id('coal'), null, 1)
            await bot.clickWindow(furnace.findInventoryItem(id('diamond')).slot, 0, 0)
            await bot.waitForTicks(3)
        """)
    assert server.popen.returncode == 0, server.lines
    first = read_state(tmp_path)
    level, [al] = first.level, first.players
    assert (level.day_ticks, level.weather, level.difficulty) == (7000, "thunder", "hard")
    assert (level.spawn, level.rules["keepInventory"]) == ((40, 64, -40), True)
    assert (al.at, al.mode, al.effects[0].amplifier) == ((1.5, 64, 1.25), "adventure", 200)
    assert (al.spawn, al.tags) == ((99, 64, 5), ["kept"])
    [deaths], [red], [job] = first.scoreboard, first.teams, level.boss_bars
    assert (deaths.title, deaths.display_slots) == ('{"text":"Deaths"}', [1])
    assert (red.color, job.value, job.players) == ("red", 5, ["Al"])
    assert [each.tags for each in first.entities if each.uuid in red.members] == [["kept"]]
    # The diamonds were on the cursor.
    assert {(each.item, each.count) for each in al.inventory} == {
        ("diamond", 2),
        ("iron_helmet", 1),
    }
    assert {each.type: each.health for each in first.entities} == {
        "cow": 4,
        "sheep": 8,
        "experience_orb": None,
        "boat": None,
        "item": None,
    }
    [sheep] = (each.traits for each in first.entities if each.type == "sheep")
    assert (sheep["Color"], sheep["Sheared"], al.experience[::2]) == (14, 1, (2, 20))
    assert (tmp_path / "playerdata" / f"{offline_uuid('Al')}.dat").is_file()

    places = json.dumps([[-2, 64, 0], [2, 64, 0], [0, 64, 3], [600, 100, -600], [600, 63, -600]])
    reader = Path(standalone.__file__).with_name("read_save.cjs")
    read = json.loads(subprocess.check_output([node, reader, tmp_path, places]))
    chest, furnace, bed, stairs, grass = read["blocks"]
    assert chest["data"]["Items"] == [{"id": "minecraft:diamond", "Count": 3, "Slot": 0}]
    assert furnace["properties"]["lit"]
    assert 0 < furnace["data"]["CookTime"] < 200 < furnace["data"]["BurnTime"]
    assert bed["data"]["id"] == "minecraft:bed"
    assert (stairs["name"], stairs["properties"]["facing"]) == ("oak_stairs", "east")
    assert (grass["name"], grass["properties"]) == ("grass_block", {"snowy": False})
    assert read["level"]["Version"]["Name"] == "1.20.1"

    with serving(tmp_path, "--difficulty", "easy") as server:
        server.send("save-all")
        server.expect("Saved the game")
        again = read_state(tmp_path)
        bots.run(JOIN % server.port)
        seen = bots.run("""
            const bot = bots.al, chest = await bot.openContainer(bot.at(-2, 64, 0))
            const mobs = Object.values(bot.entities).map(({ name }) => name).sort()
            const { nbt } = bot.inventory.slots[5]
            return [bot.entity.position, chest.slots[0].count, nbt.value, mobs, bot.game.gameMode]
        """)
    assert again.level.ticks >= level.ticks
    assert again.level == level.model_copy(
        update={"ticks": again.level.ticks, "difficulty": "easy"}
    )
    assert (again.players, again.scoreboard) == (first.players, first.scoreboard)
    assert again.teams == first.teams
    assert (again.containers, again.entities) == (first.containers, first.entities)
    place, diamonds, helmet, entities, mode = seen
    assert (place, diamonds, mode) == ({"x": 1.5, "y": 64, "z": 1.25}, 3, "adventure")
    assert (helmet["Damage"]["value"], helmet["Note"]["value"]["value"]) == (7, [1, 2])
    assert {"boat", "cow"} <= set(entities)


@pytest.mark.slow
def test_a_chunk_gets_its_herd_only_once(tmp_path, bots):
    herds = []
    for _ in range(2):
        with serving(tmp_path, "--flat", "--difficulty", "peaceful") as server:
            bots.run(JOIN % server.port)
            bots.run("await bots.al.waitForTicks(5)")
        herds.append({each.uuid for each in read_state(tmp_path).entities if each.health})

    assert herds[0]
    assert herds[1] == herds[0]


@pytest.mark.slow
def test_a_kill_neither_loses_nor_doubles_what_moves_between_chest_and_player(tmp_path, bots):
    moments, saved_ticks = random.Random(16), 0
    for kill in range(KILLS):
        with serving(tmp_path, "--flat", "--no-living") as server:
            bots.run(JOIN % server.port)
            if not kill:
                run(server, "setblock -2 64 0 chest", "give Al diamond 64")
            bots.run("""
                const bot = bots.al, diamond = bot.registry.itemsByName.diamond.id
                await bot.waitForTicks(2)
                const chest = await bot.openContainer(bot.at(-2, 64, 0))
                const shuffle = () => {
                    const { slot } = chest.slots.find((item) => item?.type === diamond)
                    bot.clickWindow(slot, 0, 1).catch(() => {})
                }
                const timer = setInterval(shuffle, 3)
                bot.on('end', () => clearInterval(timer))
            """)
            server.send(*["save-all"] * 1000)
            server.expect("Saved the game")
            time.sleep(moments.uniform(0.05, 0.3))
            children = psutil.Process(server.popen.pid).children()
            server.popen.kill()
        psutil.wait_procs(children, timeout=10)
        state = read_state(tmp_path)
        stacks = [*state.players[0].inventory, *state.containers[0].stacks]
        assert sum(stack.count for stack in stacks) == 64
        assert state.level.ticks > saved_ticks
        saved_ticks = state.level.ticks


@pytest.mark.slow
def test_stock_mineflayer_furnishes_a_home_that_a_save_keeps(tmp_path, bots, node):
    with serving(tmp_path, "--flat", "--no-living") as server:
        bots.run(JOIN % server.port)
        gifts = ("red_bed", "chest 2", "oak_sign", "beef 9", "coal", "iron_boots")
        run(
            server,
            *(f"give Al {each}" for each in gifts),
            *("tp Al 0.5 64 0.5", "setblock 3 64 0 smoker", "setblock -3 64 0 campfire"),
            "time set midnight",
        )
        bots.run("""
            const bot = bots.al, id = (name) => bot.registry.itemsByName[name].id
            const up = bot.entity.position.clone().set(0, 1, 0)
            const put = async (name, x, z) => {
                await bot.equip(id(name), 'hand')
                await bot.placeBlock(bot.at(x, 63, z), up)
            }
            await bot.waitForTicks(3)
            await bot.equip(id('iron_boots'), 'feet')
            await put('chest', 0, -3)
            await put('chest', 1, -3)
            const chest = await bot.openContainer(bot.at(0, 64, -3))
            if (chest.inventoryStart !== 54) throw new Error('the chest is single')
            await chest.deposit(id('beef'), null, 2)
            chest.close()
            const smoker = await bot.openFurnace(bot.at(3, 64, 0))
            await smoker.putInput(id('beef'), null, 5)
            await smoker.putFuel(id('coal'), null, 1)
            smoker.close()
            await bot.equip(id('beef'), 'hand')
            await bot.activateBlock(bot.at(-3, 64, 0))
            await put('oak_sign', 2, 2)
            bot.updateSign(bot.at(2, 64, 2), 'Home\\nsweet \\u00e9 \\u{1f3e0}')
            await put('red_bed', 0, 2)
            await bot.sleep(bot.at(0, 64, 2))
            await Promise.all([once(bot, 'wake'), bot.wake()])
            await bot.waitForTicks(2)
            await bot.sleep(bot.at(0, 64, 2))
        """)
    state = read_state(tmp_path)
    assert [(each.spawn, each.spawn_needs_bed) for each in state.players] == [((0, 64, 3), True)]
    places = json.dumps([[0, 64, 3], [0, 64, -3], [3, 64, 0], [-3, 64, 0], [2, 64, 2]])
    reader = Path(standalone.__file__).with_name("read_save.cjs")
    read = json.loads(subprocess.check_output([node, reader, tmp_path, places]))
    bed, chest, smoker, campfire, sign = read["blocks"]
    assert (bed["properties"]["part"], bed["properties"]["occupied"]) == ("head", False)
    assert chest["properties"]["type"] != "single"
    assert (smoker["data"]["CookTimeTotal"], smoker["properties"]["lit"]) == (100, True)
    assert campfire["data"]["CookingTimes"][0] > 0
    assert sign["data"]["front_text"]["messages"][0] == '{"text":"Home"}'

    with serving(tmp_path) as server:
        bots.run(JOIN % server.port)
        text = bots.run("return bots.al.at(2, 64, 2).getSignText()[0].trim()")
        assert text == "Home\nsweet \u00e9 \U0001f3e0"
    kinds = [each.fire.kind for each in read_state(tmp_path).containers if each.fire]
    assert kinds == ["smoker"]


@pytest.mark.slow
def test_crops_go_on_growing_after_a_restart(tmp_path, bots):
    with serving(tmp_path, "--flat", "--no-living") as server:
        run(server, "setblock 2 63 0 farmland", "setblock 2 64 0 wheat")
    with serving(tmp_path) as server:
        bots.run(JOIN % server.port)
        run(server, "gamerule randomTickSpeed 4096")
        grown = bots.run("""
            const bot = bots.al
            while (bot.at(2, 64, 0).metadata === 0) await once(bot, 'blockUpdate')
            bot.quit()
            return bot.at(2, 64, 0).name
        """)
    assert grown == "wheat"
