"""`biomefleet resume`"""

import argparse
from pathlib import Path

from orchestrator.cli.eval import add_display


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="RUN", help="the run's folder")
    add_display(parser)


def run(args: argparse.Namespace) -> int:
    from orchestrator.cli.foreground import play

    return play(args.folder, args)
