"""A user's policy in a worker process of its own."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from biome.atlas import Atlas
from orchestrator.errors import LostError, PolicyError
from orchestrator.events import Logger
from orchestrator.supervision.child import Child, spawn
from orchestrator.supervision.peer import Peer
from orchestrator.wire.message import Call, ReplyT
from orchestrator.wire.policy import Act, Brief, GetGrid, Grid, Load, Report, Traits
from policies.protocol import Action, Observation, Settings

MAX_GRID_CELLS = 4_000 * 4_000
_LOAD_TIMEOUT_S = 120


class RemoteHost(Peer):
    escapes_when_stuck = True

    def __init__(self, child: Child, timeout_s: float) -> None:
        super().__init__(child)
        self._timeout_s = timeout_s
        self._rows_sent = 0

    async def load(self, policy: str, folder: Path) -> Traits:
        request = Load(policy=policy, folder=str(folder))
        traits = await self._ask(request, max(self._timeout_s, _LOAD_TIMEOUT_S))
        self.escapes_when_stuck = traits.escapes_when_stuck
        return traits

    async def brief(self, settings: Settings, random_seed: int, atlas: Atlas) -> None:
        async def grid(request: GetGrid) -> Grid:
            if request.window[2] * request.window[3] > MAX_GRID_CELLS:
                raise ValueError(f"a policy may read at most {MAX_GRID_CELLS:,} cells at once")
            cells = await asyncio.to_thread(getattr(atlas, request.layer), *request.window)
            return Grid(cells=cells.tobytes())

        self.channel.answer(GetGrid, grid)
        await self._ask(Brief(settings=settings, random_seed=str(random_seed)), self._timeout_s)

    async def act(self, observation: Observation) -> Action:
        fresh, self._rows_sent = observation.trail[self._rows_sent :], len(observation.trail)
        fields = {name: getattr(observation, name) for name in Act.model_fields}
        request = Act.model_validate(fields | {"trail": fresh.tobytes()})
        return (await self._ask(request, self._timeout_s)).action

    async def report(self) -> dict[str, float]:
        return (await self._ask(Report(), self._timeout_s)).figures

    async def _ask(self, request: Call[ReplyT], timeout_s: float) -> ReplyT:
        try:
            async with asyncio.timeout(timeout_s):
                return await self.call(request)
        except TimeoutError:
            self.child.kill("it hung")
            raise PolicyError(
                f"the policy did not answer in {timeout_s:g} s; --policy-timeout-s allows it more"
            ) from None
        except LostError as error:
            raise PolicyError(str(error)) from error


@asynccontextmanager
async def launch_worker(timeout_s: float, log: Logger) -> AsyncIterator[RemoteHost]:
    # -P keeps a user's `policies.py` or `random.py` from taking the place of ours.
    command = [sys.executable, "-P", "-u", "-m", "orchestrator.hosting.worker"]
    async with spawn("the policy's process", command) as child:
        child.readers.append(lambda line: log.info("policy_output", line=line))
        host = RemoteHost(child, timeout_s)
        async with host.linked(heartbeat=False):
            yield host
