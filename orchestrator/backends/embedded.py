"""The default backend: our own server, with a private world for each episode."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from functools import cache
from pathlib import Path

from biome.columns import Terrain
from biome.names import NAMES
from orchestrator.backends.backend import Backend
from orchestrator.backends.compilation import announcing_compilation
from orchestrator.backends.console import ProcessConsole, WorldConsole
from orchestrator.backends.live_world import (
    GAME_VERSION,
    RULE_COMMANDS,
    SKY_Y,
    LiveWorld,
    WorldSpec,
)
from orchestrator.backends.world_source import WorldSource
from orchestrator.fleet import Fleet
from orchestrator.processes.child import Child, spawn
from orchestrator.processes.pool import Pool
from orchestrator.processes.wire_child import WireChild
from orchestrator.wire.server import CloseWorld, Column, Columns, GetColumns, OpenWorld, SetRecipes
from policies.skills.recipes import load_merged_recipes

_CORES_PER_SERVER = 3


@cache
def _set_recipes(data: Path) -> SetRecipes:
    recipes = load_merged_recipes(data, GAME_VERSION)
    return SetRecipes.model_validate({"recipes": [vars(recipe) for recipe in recipes]})


class EmbeddedServer(WireChild):
    port: int

    def __init__(self, child: Child) -> None:
        super().__init__(child)
        self.console = ProcessConsole(child)
        self._terrains: dict[str, Terrain] = {}
        self._worlds: Counter[str] = Counter()
        # Threads that make terrain at once spend their time handing each other the GIL.
        self._making = asyncio.Lock()
        self.channel.answer(GetColumns, self._columns)

    @contextmanager
    def supplying(self, source: WorldSource) -> Iterator[None]:
        key = source.key
        self._terrains[key] = source.terrain
        self._worlds[key] += 1
        try:
            yield
        finally:
            self._worlds[key] -= 1
            if not self._worlds[key]:
                del self._worlds[key], self._terrains[key]

    async def _columns(self, request: GetColumns) -> Columns:
        terrain = self._terrains[request.terrain]
        async with self._making:
            batch = await asyncio.to_thread(terrain.columns, request.chunks)
        columns = [Column(**vars(column)) for column in batch.columns]
        return Columns(states=list(batch.states), columns=columns)


class Embedded(Backend):
    @property
    def servers(self) -> Pool[EmbeddedServer]:
        key = "embedded", self.setup.realtime, self.setup.view_distance
        return self.fleet.pool(key, self._launch, max(1, self.fleet.cores // _CORES_PER_SERVER))

    def warm(self, worlds: int) -> None:
        super().warm(worlds)
        self.servers.warm(worlds)

    @asynccontextmanager
    async def open(self, spec: WorldSpec) -> AsyncIterator[LiveWorld]:
        assert spec.source, "the embedded server is always given a seed"
        name = f"world{next(self.fleet.serials)}"
        players = [*spec.players] or [f"bot{next(self.fleet.serials)}" for _ in spec.starts]
        request = OpenWorld(
            world=name,
            terrain=spec.source.key,
            biomes=list(NAMES),
            players=[*players, *self.setup.guests],
            random_seed=str(spec.random_seed),
            seed=str(spec.source.seed),
            hides_ore=spec.hides_ore,
            lit=spec.for_programs,
            keeps_players=spec.for_programs,
        )
        # This compiles a seed's kernels before any clock runs, or the console waits for a chunk.
        with announcing_compilation(self.fleet.log):
            await asyncio.to_thread(spec.source.terrain.columns, [])
        async with self.servers.lease() as server:
            console = WorldConsole(server.console, f"biomefleet:{name}")
            with server.supplying(spec.source):
                try:
                    await server.call(request)
                    # Players then log in where they start, and no chunk is made for nothing.
                    x, z = spec.starts[0]
                    await console.run(f"setworldspawn {x} {SKY_Y} {z}", *RULE_COMMANDS)
                    where = self.fleet, self.setup, spec, players, server.port
                    yield LiveWorld(*where, console=console, server=server, name=name)
                finally:
                    await server.tell(CloseWorld(world=name))

    def _launch(self) -> AbstractAsyncContextManager[EmbeddedServer]:
        flags = ["--view-distance", str(self.setup.view_distance)]
        return launch_server(self.fleet, flags + ["--realtime"] * self.setup.realtime)


@asynccontextmanager
async def launch_server(fleet: Fleet, flags: Sequence[str]) -> AsyncIterator[EmbeddedServer]:
    node = await fleet.node()
    command = node.command("mc-server/embedded/main.ts", *flags)
    async with spawn(
        "the embedded server", command, env=node.environment, stop_line="stop"
    ) as child:
        server = EmbeddedServer(child)
        server.console.on_idle_output = lambda line: fleet.log.debug(
            "output", child=child.name, line=line
        )
        # Reading the recipes takes less time than Node's start, which it overlaps.
        recipes = await asyncio.to_thread(_set_recipes, node.minecraft_data)
        async with server.linked():
            if "--standalone" not in flags:
                server.port = await server.console.ready()
            await server.call(recipes)
            yield server
