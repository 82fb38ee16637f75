"""`biomefleet mcp`"""

import argparse

from orchestrator.bots.do_options import DoOptions
from orchestrator.cli.event_loop import run_with_fleet
from orchestrator.cli.flags import add_flags, given


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, DoOptions, skip=("instances_per_seed",))


def run(args: argparse.Namespace) -> int:
    options = DoOptions.checked(given(args, DoOptions))
    from orchestrator.agent.mcp_server import serve_mcp

    run_with_fleet(lambda fleet: serve_mcp(fleet, options))
    return 0
