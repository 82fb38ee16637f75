"""Playing a run in this terminal, as `eval` and `resume` do."""

import argparse
import asyncio
import shlex
from pathlib import Path

from orchestrator.cli.loop import run_until_signalled
from orchestrator.cli.progress import say, show_notable, showing
from orchestrator.experiment import Experiment
from orchestrator.fleet import Fleet
from orchestrator.report.formats import Report
from orchestrator.run import Run


def play(what: Experiment | Path, args: argparse.Namespace) -> int:
    """Begin an experiment, or finish the run in a folder. The status is 1 if an episode failed."""
    folder = run_until_signalled(_play(what))
    report = Report([folder])
    print(report.render("json" if args.json else "table"), end="")
    return int(bool(report.summary.failures))


async def _play(what: Experiment | Path) -> Path:
    async with Fleet() as fleet:
        with fleet.events.listening(show_notable):
            run = Run(what) if isinstance(what, Path) else await Run.create(fleet, what)
            say(f"Writing to {run.folder}")
            try:
                with showing(run):
                    await run.finish(fleet)
            except asyncio.CancelledError:
                say(f"Stopped. To go on: biomefleet resume {shlex.quote(str(run.folder))}")
                raise
    return run.folder
