"""Checking an experiment's policies, and giving each episode its own."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from orchestrator.errors import PolicyError, UserError
from orchestrator.events import Logger
from orchestrator.experiment import Experiment, Ticket
from orchestrator.hosting.host import Host
from orchestrator.hosting.local import LocalHost, load_policy
from orchestrator.hosting.remote import launch_worker
from orchestrator.view import View
from policies.table import BUILT_IN


async def check_policies(experiment: Experiment, log: Logger) -> None:
    for name in experiment.policies:
        try:
            if name in BUILT_IN:
                whole = (await load_policy(name, experiment.policy_folder)).needs_whole_map
            else:
                async with launch_worker(experiment.policy_timeout_s, log) as worker:
                    whole = (await worker.load(name, experiment.policy_folder)).needs_whole_map
        except PolicyError as error:
            raise UserError(f"cannot load the policy {name}: {error}") from error
        if whole and experiment.mode == "los":
            raise UserError(
                f"{name} needs the whole map, which --mode los hides; "
                "leave it out, or use --mode complete"
            )


@asynccontextmanager
async def hosted(
    ticket: Ticket, experiment: Experiment, view: View, log: Logger
) -> AsyncIterator[Host]:
    briefing = experiment.settings(), view.random_seed("policy"), view.atlas
    if ticket.policy in BUILT_IN:
        kind = await load_policy(ticket.policy, experiment.policy_folder)
        yield await LocalHost.brief(kind, *briefing)
    else:
        async with launch_worker(experiment.policy_timeout_s, log) as worker:
            await worker.load(ticket.policy, experiment.policy_folder)
            await worker.brief(*briefing)
            yield worker
