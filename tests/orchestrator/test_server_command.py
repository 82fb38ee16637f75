"""`biomefleet server` with stock mineflayer, and with the examples in mineflayer's package."""

import asyncio
import re
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest

from benchmarks.light import KINDS, compare
from orchestrator.cli import main
from orchestrator.fleet import Fleet
from tests.support.standalone import COMMAND, bots_on, server_with


@pytest.fixture(scope="module")
def server():
    flags = "--flat", "--view-distance", "2", "--no-living", "--max-players", "2"
    # The game kicks a player who chats as much as these do, unless it is an operator.
    with server_with(*flags, "--ops", "chest,chatterbox,inventory") as server:
        yield server


@pytest.fixture(scope="module")
def bots(server):
    with bots_on(server, asyncio.run(Fleet().node()).binary) as bots:
        yield bots


@pytest.fixture
def example(server, bots):
    """Runs an example, and gives a function that says something to it and awaits its answers."""

    @contextmanager
    def running(name, *commands):
        def tell(words, *answers):
            if words:
                server.send(f"say {words}")
            for answer in answers:
                server.expect(f"<{name}> {answer}")

        bots.example(name)
        server.expect(f"{name} joined the game")
        server.send(*commands, "list")
        server.expect("players online")
        try:
            yield tell
        finally:
            server.send(f"kick {name}")
            server.expect(f"{name} left the game")

    return running


def test_a_player_chats_reads_light_and_keeps_its_state_across_logins(server, bots):
    bots.run("bots.al = await join('Al'); bots.al.chat('hello')")
    server.expect(r"INFO\]: \[Not Secure\] <Al> hello$")
    status = bots.run("return status()")
    assert status["version"] == {"name": "1.20.1", "protocol": 763}
    assert [player["name"] for player in status["players"].pop("sample")] == ["Al"]
    assert status["players"] == {"online": 1, "max": 2}
    server.send("give Al diamond 3", "tp Al 40.5 64 7.5", "list")
    server.expect("players online: Al")
    kicked, items, place, sky = bots.run("""
        const [[reason], bot] = await Promise.all([once(bots.al, 'kicked'), join('Al')])
        const items = bot.inventory.items().map(({ name, count }) => [name, count])
        bots.al = bot
        const { position } = bot.entity
        return [JSON.parse(reason).translate, items, position, bot.blockAt(position).skyLight]
    """)
    assert kicked == "multiplayer.disconnect.duplicate_login"
    assert (items, place, sky) == ([["diamond", 3]], {"x": 40.5, "y": 64, "z": 7.5}, 15)
    bots.run("bots.al.quit()")
    server.expect("Al lost connection: Disconnected")


def test_a_client_that_cannot_join_is_told_why(bots):
    wrong_version, bad_name, third = bots.run("""
        const [error] = await once(connect('Old', { version: '1.19.4' }), 'error')
        const [badName] = await once(connect('two words'), 'kicked')
        const two = [await join('One'), await join('Two')]
        const [third] = await once(connect('Three'), 'kicked')
        await Promise.all(two.map((bot) => (bot.quit(), once(bot, 'end'))))
        return [error.message, badName, third]
    """)
    assert wrong_version.startswith("This server is version 1.20.1")
    assert "1 to 16 ASCII characters" in bad_name
    assert "server_full" in third


def test_the_server_names_the_cause_when_mineflayer_sticks_at_a_wall(server, bots):
    def walk_at_wall(*settings):
        bots.run("; ".join(("const bot = bots.wall", "bot.clearControlStates()", *settings)))
        server.send("tp Wall -9.5 64 2.6 180 0")
        bots.run("""
            const bot = bots.wall
            while (bot.entity.position.z < 2.5) await bot.waitForTicks(1)
            bot.setControlState('forward', true)
            while (bot.entity.position.z > 2.31) await bot.waitForTicks(1)
            bot.setControlState('jump', true)
        """)

    server.send("fill -12 64 1 -8 64 1 stone")
    bots.run("bots.wall = await join('Wall')")
    walk_at_wall()
    advice = server.expect(r"WARN\]: Wall was refused 10 times at \(-9.5, 64.., 2.3\): (.*)")[1]
    walk_at_wall(*re.search("Set (.*) and (.*) at log-in", advice).groups())
    bots.run("while (bots.wall.entity.position.z > 1) await bots.wall.waitForTicks(1)")
    server.send("data get entity Wall Pos[2]", "kick Wall")
    assert float(server.expect(r"entity data: (\S+)d")[1]) < 2
    server.expect("Wall left the game")


def test_the_server_names_the_cause_when_mineflayer_sticks_in_bamboo(server, bots):
    bots.run("bots.cane = await join('Cane')")
    # mineflayer has every stalk in its block's corner, so this lane looks free to it.
    server.send("fill -12 64 8 -8 65 20 bamboo", "tp Cane -9.3 64 6.5 0 0")
    bots.run("""
        while (bots.cane.entity.position.z < 6) await bots.cane.waitForTicks(1)
        bots.cane.setControlState('forward', true)
    """)
    server.expect("Cane was refused 10 times .* bamboo or dripstone")
    server.send("kick Cane")
    server.expect("Cane left the game")


def test_mineflayer_tills_sows_fertilises_and_carries_water(server, bots):
    bots.run("bots.farmer = await join('Farmer')")
    kit = ("wooden_hoe", "wheat_seeds", "bone_meal 4", "bucket")
    server.send("tp Farmer 200.5 64 0.5", "setblock 202 63 1 water", "setblock 202 63 0 dirt")
    server.send(*(f"give Farmer {item}" for item in kit))
    result = bots.run("""
        const bot = bots.farmer
        const at = (y, z) => bot.blockAt(bot.entity.position.clone().set(202, y, z))
        const find = (name) => bot.inventory.items().find((item) => item.name === name)
        while (!find('bucket') || at(63, 0)?.name !== 'dirt') await bot.waitForTicks(1)
        await bot.equip(find('wooden_hoe'), 'hand')
        await bot.activateBlock(at(63, 0))
        await bot.equip(find('wheat_seeds'), 'hand')
        await bot.placeBlock(at(63, 0), bot.entity.position.clone().set(0, 1, 0))
        await bot.equip(find('bone_meal'), 'hand')
        for (let i = 0; i < 4; i++) await bot.activateBlock(at(64, 0))
        await bot.equip(find('bucket'), 'hand')
        await bot.lookAt(at(63, 1).position.offset(0.5, 0.9, 0.5), true)
        await bot.waitForTicks(2)
        bot.activateItem()
        while (!find('water_bucket')) await bot.waitForTicks(1)
        bot.quit()
        return [at(63, 0).name, at(64, 0).name, at(64, 0).metadata, at(63, 1).name]
    """)
    assert result == ["farmland", "wheat", 7, "air"]


def test_the_digger_example(server, example):
    with example("digger", "tp digger 5.5 64 5.5", "give digger iron_shovel") as tell:
        tell("loaded", "Ready!")
        tell("dig", "starting to dig grass_block", "finished digging grass_block")
        server.send("give digger dirt")
        tell("equip dirt", "equipped dirt")
        tell("build", "Placing a block was successful")


def test_the_inventory_example_crafts(example):
    setup = "tp inventory 9.5 64 5.5", "give inventory oak_log 2", "give inventory stick 2"
    with example("inventory", *setup, "setblock 9 64 7 crafting_table") as tell:
        tell("craft 1 oak_planks", "did the recipe for oak_planks")
        tell("craft 1 wooden_pickaxe", "did the recipe for wooden_pickaxe")
        tell("equip hand wooden_pickaxe", "equipped wooden_pickaxe")
        tell("toss 1 oak_log", "tossed 1 x oak_log")
        tell("list", "(?=.*oak_planks x 1)(?=.*wooden_pickaxe x 1)(?!.*(stick|oak_log))")


def test_the_chest_example(server, example):
    setup = "tp chest 20.5 64 5.5", "setblock 20 64 7 chest", "setblock 21 64 7 dispenser"
    with example("chest", *setup, "give chest apple 5") as tell:
        tell("chest", "empty")
        tell("deposit 3 apple", "deposited 3 apple")
        tell("close", "chest closed")
        tell("chest", "apple x 3")
        tell("withdraw 1 apple", "withdrew 1 apple")
        tell("close", "chest closed")
        tell("dispenser", "empty")


def test_the_attack_example(server, example):
    setup = "tp attack 0.5 64 -30.5", "summon pig 1.5 64 -30.5"
    with example("attack", *setup) as tell:
        tell("attack", "Attacking pig")
        # Its second answer comes after its first blow.
        tell("attack", "Attacking pig")
        server.send("data get entity @e[type=pig,limit=1] Health")
        assert float(server.expect(r"entity data: ([\d.]+)f")[1]) < 10


def test_the_chat_examples(server, bots, example):
    with example("echo") as tell:
        tell("anybody there", "anybody there")
    with example("chatterbox", "setblock 0 64 2 chest") as tell:
        bots.run("bots.guest = await join('Guest')")
        tell(None, "Hello, Guest!")
        bots.run("bots.guest.chat('block')")
        tell(None, "Block under you is Grass Block")
        bots.run("""
            const { guest } = bots
            await guest.openContainer(guest.blockAt(guest.entity.position.offset(0, 0, 2)))
        """)
        tell(None, "Hey, did someone just open a chest?")
        bots.run("bots.guest.quit()")
        tell(None, "Bye Guest")


def test_a_taken_port_is_refused_and_left_alone():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        command = [*COMMAND, "--flat", "--port", str(port)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    refusal = f"biomefleet: port {port} is taken by another program; choose another with --port\n"
    assert (done.returncode, done.stdout, done.stderr) == (1, "", refusal)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--flat --seed 1", "only one of"),
        ("--port 65536", "port"),
        ("--ops Al,seventeen_letters", "seventeen_letters"),
    ],
)
def test_bad_options_are_refused_in_one_line(capsys, flags, cause):
    assert main(["server", *flags.split()]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.slow
async def test_light_is_what_the_game_stored_in_a_save(fleet, worlds):
    counts = await compare(fleet, worlds / "forest-coast", 3)
    for kind in KINDS:
        assert counts[f"{kind} equal"] > 0.99 * counts[kind] > 10_000


def test_the_end_of_stdin_leaves_it_running_and_a_signal_stops_it(server, bots):
    """Last, since it ends the shared server."""
    server.popen.stdin.close()
    bots.run("bots.last = once(await join('Last'), 'kicked')")
    server.popen.send_signal(signal.SIGTERM)
    assert "server_shutdown" in bots.run("return (await bots.last)[0]")
    assert server.popen.wait() == 0
