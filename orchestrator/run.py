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
from orchestrator.hosting.roster import check_policies, check_unchanged
from orchestrator.landscape import open_landscape
from orchestrator.store.provenance import check_alike, save_version, software_versions
from orchestrator.store.reader import finished_tickets, read_manifest
from orchestrator.store.results import Result
from orchestrator.store.writer import (
    RunWriter,
    check_unused,
    create_run,
    new_folder,
    open_run,
    write_manifest,
)


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.experiment = self.manifest.experiment
        self.events = Events()

    @classmethod
    async def create(cls, fleet: Fleet, experiment: Experiment, runs: Path = Path("runs")) -> "Run":
        """Check all that can be checked with no server, and then write the run's folder."""
        if experiment.out:
            check_unused(experiment.out)
        experiment = await with_seed_of_save(experiment)
        files = await check_policies(fleet, experiment)
        experiment = experiment.model_copy(update={"policy_files": files})
        versions = await _prepare(fleet, experiment)
        folder = experiment.out or new_folder(runs)
        create_run(folder, experiment, versions)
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
        done = await asyncio.to_thread(finished_tickets, self.folder)
        tickets = experiment.tickets()

        async def record(result: Result) -> None:
            if experiment.world:  # A save is read as it is needed, so it must stay as it was.
                check_alike(versions, await asyncio.to_thread(save_version, experiment.world))
            await writer.record(result)
            summary = result.model_dump(include={"termination", "unique_biomes", "error"})
            announce = log.error if result.error else log.info
            announce("episode_finished", **result.ticket.fields(), **summary)

        if left := [ticket for ticket in tickets if ticket not in done]:
            await with_seed_of_save(experiment)
            await check_unchanged(experiment)
            versions = await _prepare(fleet, experiment)
            if done:
                if self.manifest.rules != rules.VERSION:
                    raise UserError(f"{self.folder} was begun under other rules; start a new run")
                check_alike(self.manifest.versions, versions)
            elif versions != self.manifest.versions:  # It waited in a queue over an upgrade.
                write_manifest(self.folder, experiment, versions, self.manifest.created)
                self.manifest = read_manifest(self.folder)
            log.info("run_started", episodes=len(tickets), finished=len(tickets) - len(left))
            if experiment.ray:
                from orchestrator.cluster import play_on_cluster

                await play_on_cluster(experiment, versions, left, fleet, self.events, record)
            else:
                await Heats(experiment, fleet.backend(experiment), log, record).play(left)
        log.info("run_finished", episodes=len(tickets))


async def _prepare(fleet: Fleet, experiment: Experiment) -> dict[str, str]:
    """Get the backend or the cluster ready, and give the versions of all that is used."""
    if experiment.viewer:
        await install_viewer(fleet)
    if not experiment.ray:
        tools = await fleet.backend(experiment).prepare()
    elif find_spec("ray"):
        cluster = await asyncio.to_thread(import_module, "orchestrator.cluster")
        await asyncio.to_thread(cluster.connect, experiment.ray)
        tools = {"ray": version("ray")}
    else:
        raise UserError("--ray needs the ray extra; in a checkout: pip install '.[ray]'")
    return await asyncio.to_thread(
        lambda: software_versions() | save_version(experiment.world) | tools
    )


async def with_seed_of_save(experiment: Experiment) -> Experiment:
    if not experiment.world:
        return experiment
    seed = (await asyncio.to_thread(open_landscape, 0, experiment.world)).seed
    if experiment.seeds not in ((), (seed,)):
        raise UserError(f"{experiment.world} has the seed {seed}; leave --seeds out")
    return experiment.model_copy(update={"seeds": (seed,)})
