"""`biomefleet serve`"""

import argparse

from orchestrator.cli.flags import add_flags, given
from orchestrator.daemon.settings import DaemonSettings


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, DaemonSettings)


def run(args: argparse.Namespace) -> int:
    settings = DaemonSettings.checked(given(args, DaemonSettings))
    from orchestrator.cli.loop import run_until_signalled

    run_until_signalled(_serve(settings))
    return 0


async def _serve(settings: DaemonSettings) -> None:
    from orchestrator.cli.progress import say, show_notable
    from orchestrator.daemon.lifecycle import serve
    from orchestrator.fleet import Fleet

    async with Fleet() as fleet:
        with fleet.events.listening(show_notable):
            await serve(fleet, settings, say)
