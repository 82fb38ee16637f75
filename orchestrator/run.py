"""A run: an experiment and its folder. `eval`, `resume` and the daemon all come through here."""

import asyncio
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from orchestrator import rules
from orchestrator.bots.viewer import install_viewer
from orchestrator.errors import UserError, first_of
from orchestrator.events import Events
from orchestrator.experiment import Experiment
from orchestrator.fleet import Fleet
from orchestrator.heats import Heats
from orchestrator.hosting.roster import check_policies
from orchestrator.landscape import open_landscape
from orchestrator.store.reader import read_manifest, read_results
from orchestrator.store.results import Result
from orchestrator.store.writer import RunWriter, check_unused, create_run, new_folder, open_run


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.experiment = self.manifest.experiment
        self.events = Events()
        self.admitting = asyncio.Event()
        """While it is clear, no episode begins, and those under way go on."""
        self.admitting.set()

    @classmethod
    async def create(cls, fleet: Fleet, experiment: Experiment, runs: Path = Path("runs")) -> "Run":
        """Check all that can be checked with no server, and then write the run's folder."""
        if experiment.out:
            check_unused(experiment.out)
        experiment = await with_seed_of_save(experiment)
        experiment = experiment.model_copy(update={"policy_files": {}})
        files = await check_policies(experiment, fleet.log)
        experiment = experiment.model_copy(update={"policy_files": files})
        tools = await _prepare(fleet, experiment)
        folder = experiment.out or new_folder(runs)
        create_run(folder, experiment, tools)
        return cls(folder)

    async def finish(self, fleet: Fleet) -> None:
        """Play the episodes that have no result yet."""
        with (
            open_run(self.folder) as writer,
            self.events.listening(writer.note),
            fleet.events.listening(self.events.publish),
        ):
            try:
                async with asyncio.TaskGroup() as tasks:
                    watch = tasks.create_task(writer.watch())
                    await self._play(fleet, writer)
                    watch.cancel()
            except BaseException as error:
                cause = first_of(error)
                self.events.log.warning("run_stopped", reason=str(cause) or "interrupted")
                raise cause from cause.__cause__

    async def _play(self, fleet: Fleet, writer: RunWriter) -> None:
        experiment, log = self.experiment, self.events.log
        done = await asyncio.to_thread(lambda: {each.ticket for each in read_results(self.folder)})
        tickets = experiment.tickets()
        left = [ticket for ticket in tickets if ticket not in done]

        async def record(result: Result) -> None:
            await writer.record(result)
            summary = result.model_dump(include={"termination", "unique_biomes", "error"})
            announce = log.error if result.error else log.info
            announce("episode_finished", **result.ticket.fields(), **summary)

        if left:
            if self.manifest.rules != rules.VERSION:
                raise UserError(f"{self.folder} was begun under other rules; start a new run")
            await with_seed_of_save(experiment)
            if done:
                await check_policies(experiment, log)
            await _prepare(fleet, experiment)
            log.info("run_started", episodes=len(tickets), finished=len(tickets) - len(left))
            if experiment.ray:
                from orchestrator.cluster import play_on_cluster

                await play_on_cluster(experiment, left, self.events, record)
            else:
                backend = fleet.backend(experiment)
                await Heats(experiment, backend, log, record, self.admitting).play(left)
        log.info("run_finished", episodes=len(tickets))


async def _prepare(fleet: Fleet, experiment: Experiment) -> dict[str, str]:
    """Get the backend or the cluster ready, and give the versions of what it uses."""
    if experiment.viewer:
        await install_viewer(fleet)
    if not experiment.ray:
        return await fleet.backend(experiment).prepare()
    if not find_spec("ray"):
        raise UserError("--ray needs the ray extra; in a checkout: pip install '.[ray]'")
    cluster = await asyncio.to_thread(import_module, "orchestrator.cluster")
    await asyncio.to_thread(cluster.connect, experiment.ray)
    return {"ray": version("ray")}


async def with_seed_of_save(experiment: Experiment) -> Experiment:
    if not experiment.world:
        return experiment
    seed = (await asyncio.to_thread(open_landscape, 0, experiment.world)).seed
    if experiment.seeds not in ((), (seed,)):
        raise UserError(f"{experiment.world} has the seed {seed}; leave --seeds out")
    return experiment.model_copy(update={"seeds": (seed,)})
