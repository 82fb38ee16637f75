"""Checking an experiment's policies, and giving each episode its own."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from orchestrator.bots.view import View
from orchestrator.errors import PolicyError, UserError
from orchestrator.events import Logger
from orchestrator.experiment import Experiment, Ticket
from orchestrator.fleet import Fleet
from orchestrator.hosting.host import Host
from orchestrator.hosting.local import LocalHost, load_policy
from orchestrator.hosting.remote import launch_worker
from policies.table import BUILT_IN


async def check_policies(fleet: Fleet, experiment: Experiment) -> dict[str, dict[str, str]]:
    """Refuse a policy that cannot play. Returns what `Experiment.policy_files` holds."""
    files = {}
    for name in experiment.policies:
        try:
            if name in BUILT_IN:
                # Loading one takes a second, in which the servers could be starting.
                if experiment.mode == "complete":
                    continue
                whole = (await load_policy(name, experiment.policy_folder)).needs_whole_map
            else:
                async with launch_worker(fleet, experiment.policy_timeout_s, fleet.log) as worker:
                    traits = await worker.load(name, experiment.policy_folder)
                whole = traits.needs_whole_map
                files[name] = await asyncio.to_thread(_digests, traits.files)
        except PolicyError as error:
            raise UserError(f"cannot load the policy {name}: {error}") from error
        if whole and experiment.mode == "los":
            raise UserError(
                f"{name} needs the whole map, which --mode los hides; "
                "leave it out, or use --mode complete"
            )
    return files


async def load_built_in(experiment: Experiment) -> None:
    """One at a time, since threads that import the same library may each find it half made."""
    for name in experiment.policies:
        if name in BUILT_IN:
            await load_policy(name, experiment.policy_folder)


@asynccontextmanager
async def hosted(
    fleet: Fleet, ticket: Ticket, experiment: Experiment, view: View, log: Logger
) -> AsyncIterator[Host]:
    briefing = experiment.settings(), view.random_seed("policy"), view.atlas
    if ticket.policy in BUILT_IN:
        kind = await load_policy(ticket.policy, experiment.policy_folder)
        yield await LocalHost.brief(kind, *briefing)
    else:
        async with launch_worker(fleet, experiment.policy_timeout_s, log) as worker:
            try:
                await worker.load(ticket.policy, experiment.policy_folder)
            finally:
                await check_unchanged(experiment)
            await worker.brief(*briefing)
            yield worker


async def check_unchanged(experiment: Experiment) -> None:
    """Each episode loads its policy afresh, so an edit would put two policies under one name."""
    for then in experiment.policy_files.values():
        now = await asyncio.to_thread(_digests, then)
        if changed := [file for file in then if now.get(file) != then[file]]:
            raise UserError(
                f"{changed[0]} has changed or gone since the run was made, so its scores would "
                "mix two policies; put it back and resume the run, or start a new one"
            )


def _digests(files: Iterable[str]) -> dict[str, str]:
    digests = {}
    for file in files:
        with suppress(OSError):
            digests[file] = hashlib.sha256(Path(file).read_bytes()).hexdigest()
    return digests
